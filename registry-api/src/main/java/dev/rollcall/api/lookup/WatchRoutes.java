package dev.rollcall.api.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.ServiceNames;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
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
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Streams changes as server-sent events. */
@Component
final class WatchRoutes implements RouteGroup {
  private static final Duration COMMENT_INTERVAL = ofSeconds(10);
  private static final byte[] COMMENT = ": still here\n\n".getBytes(UTF_8);

  private final Catalog catalog;
  private final InstanceLists lists;
  private final int maxWatchers;
  private final AtomicInteger watchers = new AtomicInteger();
  private final Sinks.Empty<Void> closing = Sinks.empty();

  WatchRoutes(Catalog catalog, InstanceLists lists, WatchSettings settings, MeterRegistry meters) {
    this.catalog = catalog;
    this.lists = lists;
    this.maxWatchers = settings.maxWatchers();
    Gauge.builder("rollcall.watchers", watchers::get)
        .description("Open watch streams")
        .register(meters);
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
    Set<String> services =
        requireNonNullElse(query.remove("service"), List.<String>of()).stream()
            .filter(name -> name != null && !name.isBlank())
            .map(ServiceNames::normalize)
            .collect(toSet());
    WatchStream stream = new WatchStream(lists, services, Filter.parse(query));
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
                response.writeWith(events(stream).map(response.bufferFactory()::wrap)));
  }

  private Flux<byte[]> events(WatchStream stream) {
    Flux<byte[]> news =
        catalog
            .snapshots()
            .filter(stream::note)
            .onBackpressureLatest()
            .publishOn(Schedulers.parallel(), 1)
            .concatMap(snapshot -> stream.catchUp(), 0);
    Flux<byte[]> comments =
        Flux.interval(COMMENT_INTERVAL).onBackpressureDrop().map(tick -> COMMENT);
    return Flux.merge(1, news, comments)
        .takeUntilOther(closing.asMono())
        .doFirst(watchers::incrementAndGet)
        .doFinally(signal -> watchers.decrementAndGet());
  }
}
