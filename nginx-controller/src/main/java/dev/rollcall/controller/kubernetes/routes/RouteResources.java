package dev.rollcall.controller.kubernetes.routes;

import dev.rollcall.controller.kubernetes.Namespaces;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Team;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Routes from the ServiceRoute resources. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class RouteResources implements RouteSource, AutoCloseable {
  private final Namespaces namespaces;
  private final Namespaces.Watched<ServiceRoute> resources;

  RouteResources(KubernetesClient kubernetes, Namespaces namespaces) {
    this.namespaces = namespaces;
    this.resources =
        namespaces.watch(
            "ServiceRoute", kubernetes.resources(ServiceRoute.class)::inNamespace, whole -> whole);
  }

  List<Read<Route>> all() {
    return resources.list().stream().map(this::read).toList();
  }

  static RouteTable tableOf(List<Read<Route>> routes) {
    return RouteTable.of(
        routes.stream()
            .flatMap(
                each ->
                    each
                        .inForce()
                        .map(route -> new RouteTable.Declared(route, each.created()))
                        .stream())
            .toList());
  }

  @Override
  public RouteTable table() {
    return tableOf(all());
  }

  @Override
  public RouteTable refresh() {
    // Closing makes the next use list anew.
    resources.close();
    return table();
  }

  @Override
  public void onChange(Runnable listener) {
    resources.onChange(listener);
  }

  @Override
  public void close() {
    resources.close();
  }

  private Read<Route> read(ServiceRoute resource) {
    Optional<Team> team = namespaces.teamOf(resource);
    return Read.of(
        resource,
        spec -> {
          Route route = RouteParser.parse(resource.getMetadata().getName(), spec);
          return team.map(route::declaredBy).orElse(route);
        },
        route -> team.flatMap(route::objectionFor));
  }
}
