package dev.rollcall.api.status;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.lease.Heartbeats;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** The controllers' check of the registry and the API's description. */
@Component
final class StatusRoutes implements RouteGroup {
  private final Heartbeats heartbeats;

  StatusRoutes(Heartbeats heartbeats) {
    this.heartbeats = heartbeats;
  }

  @Override
  public List<Route> routes() {
    return List.of(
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

  /**
   * It needs no token: it changes nothing, and tells only whether a heartbeat would get through.
   */
  private Mono<ServerResponse> check() {
    return heartbeats.check().then(Answer.status(HttpStatus.NO_CONTENT));
  }
}
