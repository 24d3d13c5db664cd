package dev.rollcall.api.http;

import dev.rollcall.core.loop.Supervisor;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.Order;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Answers the router's routes as the last filter, after access control. Spring's own dispatcher,
 * which asks every handler mapping in turn, is left with the actuator and the static files.
 */
@Component
@Order
final class Dispatcher implements WebFilter {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);
  private static final int SOCKET_BYTES = 128 << 10;

  private final Router router;
  private final Answer.Outlet outlet;
  private final Supervisor supervisor;

  Dispatcher(Router router, Backlog backlog, ServerCodecConfigurer codecs, Supervisor supervisor) {
    this.supervisor = supervisor;
    this.router = router;
    this.outlet =
        new Answer.Outlet(
            new Delivery.Terms(
                backlog,
                SOCKET_BYTES,
                () -> log.warn("Closed a connection that was too slow to read a large answer")),
            codecs.getWriters());
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain rest) {
    // A caller that gave up during a freeze has closed its connection, which cancels the wait.
    return supervisor.hasJustThawed()
        ? Mono.delay(Duration.ofMillis(200)).flatMap(waited -> dispatch(exchange, rest))
        : dispatch(exchange, rest);
  }

  private Mono<Void> dispatch(ServerWebExchange exchange, WebFilterChain rest) {
    return router
        .answer(ServerRequest.create(exchange, List.of()))
        .map(answer -> answer.flatMap(response -> response.writeTo(exchange, outlet)))
        .orElseGet(() -> rest.filter(exchange));
  }
}
