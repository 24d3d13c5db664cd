package dev.rollcall.api.prometheus;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.JsonArrays;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.api.lookup.Filter;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Services;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Lists targets for Prometheus, with lookup's filters. */
@Component
final class TargetRoutes implements RouteGroup {
  private record Target(Instance instance, boolean routable) {}

  private final Catalog catalog;
  private final JsonArrays<Target> arrays =
      new JsonArrays<>(
          target -> target.instance().key().toString(),
          target -> TargetGroup.of(target.instance(), target.routable()));

  TargetRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public List<Route> routes() {
    return List.of(Route.get("/v1/prometheus/targets", this::targets));
  }

  private Mono<ServerResponse> targets(ServerRequest request) {
    Map<String, List<String>> query = new HashMap<>(request.queryParams());
    Set<String> names = Filter.takeServices(query);
    Filter filter = Filter.parse(query);
    Services services = catalog.snapshot().services();
    return Bodies.offEventLoop(() -> arrays.of(select(services, names, filter).toList()))
        .flatMap(body -> Answer.ok(MediaType.APPLICATION_JSON_VALUE, body).send());
  }

  private static Stream<Target> select(Services services, Set<String> names, Filter filter) {
    return services.all().stream()
        .filter(service -> names.isEmpty() || names.contains(service.name()))
        .flatMap(
            service ->
                filter.select(service).stream()
                    .filter(each -> each.endpoint().isUsable())
                    .map(each -> new Target(each, service.exclusions(each).isEmpty())));
  }
}
