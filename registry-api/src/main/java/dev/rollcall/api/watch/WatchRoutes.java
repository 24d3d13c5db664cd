package dev.rollcall.api.watch;

import dev.rollcall.api.http.Backlog;
import dev.rollcall.api.http.Delivery;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.api.lookup.Filter;
import dev.rollcall.api.lookup.InstanceLists;
import dev.rollcall.api.security.SignIn;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Streams changes as server-sent events. */
@Component
final class WatchRoutes implements RouteGroup {
  private static final int SOCKET_BYTES = 32 << 10;

  private final Catalog catalog;
  private final InstanceLists lists;
  private final SteadyClock clock;
  private final Delivery.Terms terms;
  private final Differences differences = new Differences();
  private final int maxWatchers;
  private final AtomicInteger watchers = new AtomicInteger();
  private final Sinks.Empty<Void> closing = Sinks.empty();

  WatchRoutes(
      Catalog catalog,
      InstanceLists lists,
      Backlog backlog,
      WatchSettings settings,
      SteadyClock clock,
      MeterRegistry meters) {
    this.catalog = catalog;
    this.lists = lists;
    this.clock = clock;
    this.maxWatchers = settings.maxWatchers();
    Gauge.builder("rollcall.watchers", watchers::get)
        .description("Open watch streams")
        .register(meters);
    Counter dropped =
        Counter.builder("rollcall.watchers.dropped")
            .description("Watch streams closed because they were not being read")
            .register(meters);
    this.terms = new Delivery.Terms(backlog, SOCKET_BYTES, dropped::increment);
  }

  @Override
  public List<Route> routes() {
    return List.of(Route.get("/v1/watch", this::watch));
  }

  /** Open streams would hold up the graceful shutdown; watchers reconnect to another replica. */
  @EventListener(ContextClosedEvent.class)
  void endStreams() {
    closing.tryEmitEmpty();
  }

  private Mono<ServerResponse> watch(ServerRequest request) {
    Map<String, List<String>> query = new HashMap<>(request.queryParams());
    Set<String> services = Filter.takeServices(query);
    WatchStream stream = new WatchStream(lists, differences, services, Filter.parse(query));
    if (!catalog.isLoaded()) {
      throw new ResponseStatusException(
          HttpStatus.SERVICE_UNAVAILABLE,
          "The catalog has not been loaded from etcd yet. Try again.");
    }
    if (watchers.get() >= maxWatchers) {
      throw new ResponseStatusException(
          HttpStatus.SERVICE_UNAVAILABLE,
          "This replica serves its limit of "
              + maxWatchers
              + " watchers (rollcall.watch.max-watchers)");
    }
    return ServerResponse.ok()
        .contentType(MediaType.TEXT_EVENT_STREAM)
        .header(HttpHeaders.CACHE_CONTROL, "no-store")
        .body(
            (response, context) ->
                Delivery.of(
                    response,
                    terms,
                    delivery -> feed(new Watcher(stream, delivery, clock), SignIn.endOf(request))));
  }

  private Mono<Void> feed(Watcher watcher, Mono<Void> signedOut) {
    Disposable feeding =
        catalog
            .snapshots()
            .takeUntilOther(closing.asMono().or(signedOut))
            .doOnComplete(watcher::end)
            .subscribe(watcher::see);
    watchers.incrementAndGet();
    return watcher
        .run()
        .doFinally(
            signal -> {
              feeding.dispose();
              watcher.end();
              watchers.decrementAndGet();
            });
  }
}
