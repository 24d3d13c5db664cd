package dev.rollcall.controller.canary;

import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.publish.Publication;
import dev.rollcall.controller.publish.PublicationListener;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Knows which services this installation's published routes give a canary. */
@Component
public final class CanaryRoutes implements PublicationListener {
  private final LocalPools pools;
  private volatile @Nullable RouteTable published;

  CanaryRoutes(LocalPools pools) {
    this.pools = pools;
  }

  @Override
  public void published(Publication publication) {
    published = publication.routes();
  }

  /** Why a route's canary has no effect, if so. */
  public Optional<String> refusalOf(Route route, RouteTable table, Service service) {
    if (route.policy().canary().isEmpty()) {
      return Optional.empty();
    }
    if (!service.instances().isEmpty() && service.isTcpOnly()) {
      return Optional.of(
          "canary is refused for a tcp service, since no gateway sees its requests.");
    }
    return pools.exposures().stream()
            .anyMatch(
                each -> each.countsRequests() && each.services(table).matches(route.service()))
        ? Optional.empty()
        : Optional.of(
            "canary is refused, since no gateway counts this service's requests. It needs a route"
                + " and rollcall.gateway.traffic-metrics.");
  }

  /** Whether a service has a canary that is not refused, which may be news to etcd. */
  public boolean asksFor(Service service) {
    RouteTable table = published;
    return table != null
        && table.defaultsOf(service.name()).canary().isPresent()
        && routesIn(table)
            .filter(route -> route.service().equals(service.name()))
            .anyMatch(route -> refusalOf(route, table, service).isEmpty());
  }

  /** Empty until this leader has published. After a wipe, that waits for the instances. */
  Optional<RouteTable> table() {
    return Optional.ofNullable(published);
  }

  void standBy() {
    published = null;
  }

  static Stream<Route> routesIn(RouteTable table) {
    return table.routes().stream().filter(route -> route.policy().canary().isPresent());
  }
}
