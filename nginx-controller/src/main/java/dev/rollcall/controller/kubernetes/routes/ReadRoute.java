package dev.rollcall.controller.kubernetes.routes;

import dev.rollcall.controller.routes.Route;
import dev.rollcall.controller.routes.RouteParser;
import dev.rollcall.controller.routes.RouteTable;
import dev.rollcall.core.catalog.InvalidInputException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A resource, and the route that it puts in force.
 *
 * @param route from the spec, or from the last valid one if there is a {@code fault}
 */
record ReadRoute(
    ServiceRoute resource,
    Optional<Route> route,
    @Nullable String validSpec,
    Optional<String> fault) {
  private static final JsonMapper JSON = new JsonMapper();

  static ReadRoute of(ServiceRoute resource, KubernetesSerialization serialization) {
    String spec = serialization.asJson(resource.getSpec());
    try {
      return new ReadRoute(resource, Optional.of(parse(resource, spec)), spec, Optional.empty());
    } catch (InvalidInputException e) {
      String last = resource.getStatus() == null ? null : resource.getStatus().lastValidSpec();
      return new ReadRoute(
          resource, parseIfValid(resource, last), last, Optional.ofNullable(e.getMessage()));
    }
  }

  Optional<RouteTable.Declared> declared() {
    return route.map(
        valid ->
            new RouteTable.Declared(
                valid, Instant.parse(resource.getMetadata().getCreationTimestamp())));
  }

  private static Optional<Route> parseIfValid(ServiceRoute resource, @Nullable String spec) {
    try {
      return Optional.ofNullable(spec).map(json -> parse(resource, json));
    } catch (InvalidInputException | JacksonException edited) {
      return Optional.empty();
    }
  }

  private static Route parse(ServiceRoute resource, String spec) {
    return RouteParser.parse(resource.getMetadata().getName(), JSON.readTree(spec));
  }
}
