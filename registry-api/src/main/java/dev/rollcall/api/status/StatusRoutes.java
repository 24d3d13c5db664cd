package dev.rollcall.api.status;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.lease.Heartbeats;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** The gateways' state, the controllers' check of the registry and the API's description. */
@Component
final class StatusRoutes implements RouteGroup {
  private record GatewayList(
      long generation,
      boolean stale,
      Set<String> controllers,
      @Nullable String leader,
      @Nullable String problem,
      List<GatewayView> gateways) {}

  private record GatewayView(
      String name, boolean reachable, long generation, boolean current, String reached) {}

  private final Catalog catalog;
  private final Heartbeats heartbeats;

  StatusRoutes(Catalog catalog, Heartbeats heartbeats) {
    this.catalog = catalog;
    this.heartbeats = heartbeats;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/gateways", request -> gateways()),
        new Route(
            HttpMethod.PUT, "/internal/canary/heartbeat", Route.Access.PUBLIC, request -> check()),
        new Route(
            HttpMethod.GET,
            "/v1/openapi.yaml",
            Route.Access.PUBLIC,
            request ->
                ServerResponse.ok()
                    .contentType(MediaType.APPLICATION_YAML)
                    .bodyValue(new ClassPathResource("openapi.yaml"))));
  }

  private Mono<ServerResponse> gateways() {
    Snapshot snapshot = catalog.snapshot();
    GatewayReport report = snapshot.gateways();
    // With an obstacle, the last report may be old or lack changes, so no gateway counts as
    // current.
    Optional<String> obstacle = snapshot.obstacle();
    List<GatewayView> gateways =
        report.gateways().stream()
            .map(
                each ->
                    new GatewayView(
                        each.name(),
                        each.reachable(),
                        each.generation(),
                        obstacle.isEmpty()
                            && each.reachable()
                            && each.generation() == report.publishedGeneration(),
                        new Revision(report.confirmed().epoch(), each.reached()).toString()))
            .toList();
    return Answer.json(
        HttpStatus.OK,
        new GatewayList(
            report.publishedGeneration(),
            snapshot.isStale(),
            snapshot.controllers().names(),
            snapshot.controllers().leader().orElse(null),
            obstacle.orElse(null),
            gateways));
  }

  /**
   * It needs no token: it changes nothing, and tells only whether a heartbeat would get through.
   */
  private Mono<ServerResponse> check() {
    return heartbeats.check().then(Answer.status(HttpStatus.NO_CONTENT));
  }
}
