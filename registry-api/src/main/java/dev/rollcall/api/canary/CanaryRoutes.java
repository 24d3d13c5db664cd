package dev.rollcall.api.canary;

import dev.rollcall.api.drain.Drains;
import dev.rollcall.api.drain.Target;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Query;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.TrialProgress;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.writer.CanaryWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The routes below /v1/services/{service}/canary. */
@Component
final class CanaryRoutes implements RouteGroup {
  private static final String PATH = "/v1/services/{service}/canary";

  private final Catalog catalog;
  private final CanaryWriter writer;
  private final Bulletins bulletins;
  private final Drains drains;

  CanaryRoutes(Catalog catalog, CanaryWriter writer, Bulletins bulletins, Drains drains) {
    this.catalog = catalog;
    this.writer = writer;
    this.bulletins = bulletins;
    this.drains = drains;
  }

  @Override
  public List<Route> routes() {
    return Stream.concat(
            Stream.of(Route.get(PATH, request -> show(serviceOf(request)))),
            Stream.of(Ruling.values())
                .map(
                    ruling ->
                        Route.write(
                            HttpMethod.PUT,
                            PATH + "/" + ruling.verb(),
                            request -> rule(request, ruling))))
        .toList();
  }

  /** The figures need etcd, and the rest does not. */
  private Mono<ServerResponse> show(String service) {
    Snapshot snapshot = catalog.snapshot();
    Canary canary =
        Optional.ofNullable(snapshot.canaries().get(service)).orElseThrow(() -> noCanary(service));
    return (snapshot.isStale()
            ? Mono.<TrialProgress>empty()
            : bulletins.read(TrialProgress.TOPIC, service))
        .onErrorComplete(StoreException.class)
        .singleOptional()
        .map(
            progress ->
                CanaryView.of(
                    canary,
                    snapshot.services().namedOrEmpty(service),
                    snapshot.isStale(),
                    progress))
        .flatMap(view -> Answer.json(HttpStatus.OK, view));
  }

  private Mono<ServerResponse> rule(ServerRequest request, Ruling ruling) {
    String service = serviceOf(request);
    Fields query = Query.of(request, "version", "wait");
    Optional<Duration> wait = Drains.requestedWait(query);
    // An empty one stands for the instances with no version.
    Optional<String> version = query.node("version").map(given -> given.asString().strip());
    return writer
        .update(
            service,
            (current, stamp) ->
                Optional.of(
                    ruling.apply(
                        current.orElseThrow(() -> noCanary(service)),
                        catalog.snapshot().services().namedOrEmpty(service),
                        version,
                        stamp)))
        .then(
            Mono.defer(
                () ->
                    wait.map(timeout -> drains.untilApplied(new Target.Nothing(), timeout))
                        .orElseGet(() -> show(service))));
  }

  private static String serviceOf(ServerRequest request) {
    return ServiceNames.normalize(request.pathVariable("service"));
  }

  private static ResponseStatusException noCanary(String service) {
    return new ResponseStatusException(
        HttpStatus.NOT_FOUND,
        service
            + " has no canary. Put canary: {} in its defaults; if that is refused, the controller's"
            + " log says why.");
  }
}
