package dev.rollcall.api.status;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Query;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.api.security.Rights;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.writer.PoolWriter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** Lists the gateways and their pools, and forgets a pool that is gone. */
@Component
final class GatewayRoutes implements RouteGroup {

  private static final String PATH = "/v1/gateways";

  private record GatewayList(
      long generation,
      boolean stale,
      Set<String> controllers,
      @Nullable String leader,
      @Nullable String problem,
      List<GatewayView> gateways,
      List<PoolView> pools) {}

  private record GatewayView(
      String name,
      String pool,
      String installation,
      boolean reachable,
      long generation,
      boolean current,
      String reached) {}

  private record PoolView(
      String name,
      String installation,
      List<String> services,
      long generation,
      boolean led,
      @Nullable String problem) {}

  private final Catalog catalog;
  private final PoolWriter writer;

  GatewayRoutes(Catalog catalog, PoolWriter writer) {
    this.catalog = catalog;
    this.writer = writer;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(PATH, request -> list()),
        new Route(HttpMethod.DELETE, PATH, Route.Access.BY_CONTENT, this::forget));
  }

  private Mono<ServerResponse> list() {
    Snapshot snapshot = catalog.snapshot();
    Pools pools = snapshot.pools();
    List<PoolView> views = pools.all().stream().map(pool -> view(pool, pools)).toList();
    return Answer.json(
        HttpStatus.OK,
        new GatewayList(
            views.stream().mapToLong(PoolView::generation).max().orElse(0),
            snapshot.isStale(),
            pools.controllers().names(),
            pools.controllers().leader().orElse(null),
            pools.obstacle().orElse(null),
            pools.all().stream().flatMap(pool -> gateways(pool, pools)).toList(),
            views));
  }

  private static PoolView view(PoolReport pool, Pools pools) {
    return new PoolView(
        pool.name(),
        pool.installation(),
        pool.services().patterns(),
        pool.progress().publishedGeneration(),
        pools.controllers().leads(pool.installation()),
        pools.obstacleOf(pool).orElse(null));
  }

  /** With an obstacle, the last report may be old or lack changes, so no gateway is current. */
  private static Stream<GatewayView> gateways(PoolReport pool, Pools pools) {
    GatewayReport report = pool.progress();
    boolean trusted = pools.obstacleOf(pool).isEmpty();
    return report.gateways().stream()
        .map(
            each ->
                new GatewayView(
                    each.name(),
                    pool.name(),
                    pool.installation(),
                    each.reachable(),
                    each.generation(),
                    trusted
                        && each.reachable()
                        && each.generation() == report.publishedGeneration(),
                    new Revision(report.confirmed().epoch(), each.reached()).toString()));
  }

  private Mono<ServerResponse> forget(ServerRequest request) {
    Rights.requireWrite(request, null);
    Fields query = Query.of(request, "installation", "pool");
    String installation =
        query.text("installation").orElseThrow(() -> query.missing("installation"));
    Optional<String> pool =
        query.node("pool").map(given -> PoolNames.require("pool", given.asString()));
    return catalog
        .refresh()
        .doOnNext(snapshot -> requireAbandoned(snapshot, installation, pool))
        .flatMap(
            snapshot ->
                pool.map(name -> writer.forget(installation, name))
                    .orElseGet(() -> writer.forget(installation)))
        .then(catalog.refresh())
        .then(Answer.status(HttpStatus.NO_CONTENT));
  }

  private static void requireAbandoned(
      Snapshot snapshot, String installation, Optional<String> pool) {
    if (snapshot.pools().controllers().leads(installation)) {
      throw new ResponseStatusException(
          HttpStatus.CONFLICT,
          "A controller of that installation is running. Take the pool out of its settings.");
    }
    boolean reported =
        snapshot.pools().all().stream()
            .anyMatch(each -> each.is(installation, pool.orElse(each.name())));
    // An installation of release 0.2.0 leaves only its declared instances.
    boolean declares =
        snapshot.services().instances().anyMatch(each -> each.isDeclaredBy(installation));
    if (!reported && !(declares && pool.isEmpty())) {
      throw new ResponseStatusException(
          HttpStatus.NOT_FOUND, "There is no such pool. GET /v1/gateways lists them.");
    }
  }
}
