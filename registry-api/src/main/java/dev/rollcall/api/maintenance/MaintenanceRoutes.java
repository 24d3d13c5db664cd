package dev.rollcall.api.maintenance;

import dev.rollcall.api.drain.Drains;
import dev.rollcall.api.drain.Target;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.Query;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.api.security.Rights;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.PeerReport;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.writer.MaintenanceWriter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The routes below /v1/maintenance. */
@Component
final class MaintenanceRoutes implements RouteGroup {
  private static final String ENTRY = "/v1/maintenance/{name}";

  private record EntryList(boolean stale, List<MaintenanceView> entries) {}

  private final Catalog catalog;
  private final MaintenanceWriter store;
  private final Drains drains;
  private final Bulletins bulletins;
  private final Clock clock;

  MaintenanceRoutes(
      Catalog catalog, MaintenanceWriter store, Drains drains, Bulletins bulletins, Clock clock) {
    this.bulletins = bulletins;
    this.catalog = catalog;
    this.store = store;
    this.drains = drains;
    this.clock = clock;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/maintenance", request -> list()),
        Route.get(ENTRY, this::show),
        new Route(HttpMethod.PUT, ENTRY, Route.Access.BY_CONTENT, this::start),
        new Route(HttpMethod.DELETE, ENTRY, Route.Access.BY_CONTENT, this::lift));
  }

  private Mono<ServerResponse> list() {
    Snapshot snapshot = catalog.snapshot();
    return Bodies.offEventLoop(
            () -> new EntryList(snapshot.isStale(), MaintenanceView.allOf(snapshot)))
        .flatMap(list -> Answer.json(HttpStatus.OK, list));
  }

  /** With a wait, it tells whoever may read whether the entry has been confirmed. */
  private Mono<ServerResponse> show(ServerRequest request) {
    Optional<Duration> wait = Drains.requestedWait(request);
    String name = Maintenance.normalize(request.pathVariable("name"));
    Maintenance entry =
        catalog
            .snapshot()
            .maintenance()
            .named(name)
            .orElseThrow(
                () ->
                    new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "No maintenance is named " + name));
    return wait.map(timeout -> drains.untilDrained(entry, timeout))
        .orElseGet(() -> Bodies.offEventLoop(() -> answer(entry, false)).flatMap(answer -> answer));
  }

  private Mono<ServerResponse> start(ServerRequest request) {
    Fields query = Query.of(request, "wait", "force");
    Optional<Duration> wait = Drains.requestedWait(query);
    boolean force = query.flag("force").orElse(false);
    return Bodies.read(request)
        .map(body -> entry(request, MaintenanceView.read(body)))
        .flatMap(
            entry ->
                put(request, entry, force)
                    .flatMap(
                        created ->
                            wait.map(
                                    timeout ->
                                        drains.untilDrained(
                                            drains.covered(entry.selector()), timeout))
                                .orElseGet(() -> answer(entry, created))));
  }

  /** A request that is repeated, as to wait once more, leaves the entry with its time and actor. */
  private Maintenance entry(ServerRequest request, Fields body) {
    Selector selector = MaintenanceView.selector(body);
    Maintenance entry =
        new Maintenance(
            request.pathVariable("name"),
            selector,
            body.text("reason").orElse(null),
            Rights.requireWrite(request, selector.service()).orElse(null),
            Instant.ofEpochMilli(clock.millis()));
    return catalog
        .snapshot()
        .maintenance()
        .named(entry.name())
        .filter(old -> old.selector().equals(selector))
        .filter(old -> Objects.equals(old.reason(), entry.reason()))
        .filter(old -> Objects.equals(old.actor(), entry.actor()))
        .orElse(entry);
  }

  private Mono<Boolean> put(ServerRequest request, Maintenance entry, boolean force) {
    Mono<List<PeerReport>> peers =
        bulletins
            .readAll(PeerReport.TOPIC)
            .filter(report -> report.isRecent(clock.instant()))
            .collectList();
    return Mono.zip(Routing.inForce(bulletins, clock), peers)
        .flatMap(
            both ->
                store.put(
                    entry,
                    snapshot -> {
                      snapshot
                          .maintenance()
                          .named(entry.name())
                          .ifPresent(old -> requireUndo(request, old));
                      snapshot.maintenance().requireRoomFor(entry);
                      if (!force
                          && snapshot
                              .maintenance()
                              .named(entry.name())
                              .filter(entry::equals)
                              .isEmpty()) {
                        new Consequences(entry, snapshot, both.getT1(), both.getT2())
                            .objection()
                            .ifPresent(MaintenanceRoutes::refuse);
                      }
                    }));
  }

  private static void refuse(String why) {
    throw new ResponseStatusException(
        HttpStatus.CONFLICT, why + " Nothing was changed; force=true does it all the same.");
  }

  private static Optional<String> requireUndo(ServerRequest request, Maintenance stored) {
    return Rights.requireUndo(request, stored.selector().service(), stored.actor());
  }

  private Mono<ServerResponse> answer(Maintenance entry, boolean created) {
    Services services = catalog.snapshot().services();
    List<Instance> covered = services.instances().filter(entry.selector()::matches).toList();
    return Answer.json(
        created ? HttpStatus.CREATED : HttpStatus.OK,
        MaintenanceView.of(
            entry,
            covered.size(),
            entry.selector().withoutZone(services),
            drains.warnings(covered.stream())));
  }

  private Mono<ServerResponse> lift(ServerRequest request) {
    Optional<Duration> wait = Drains.requestedWait(request);
    return store
        .lift(
            Maintenance.normalize(request.pathVariable("name")),
            entry -> requireUndo(request, entry))
        .then(
            Mono.defer(
                () ->
                    wait.map(timeout -> drains.untilApplied(new Target.Nothing(), timeout))
                        .orElseGet(() -> Answer.status(HttpStatus.NO_CONTENT))));
  }
}
