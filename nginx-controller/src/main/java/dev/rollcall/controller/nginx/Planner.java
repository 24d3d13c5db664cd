package dev.rollcall.controller.nginx;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.HeaderName;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.text.NamePatterns;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out the {@link Destinations} of one pool. */
final class Planner {
  /**
   * As many as two checks can set. With no bound, the file would grow with the square of the
   * routes.
   */
  private static final int MAX_CLAIMED = 32;

  private final Services services;
  private final RouteTable table;
  private final Exposure exposure;
  private final Map<String, Route> defaults;
  private final Map<String, List<Route>> declared;
  private final Map<String, Destination> byName = new HashMap<>();
  private int numbered;

  Planner(Services services, RouteTable table, Exposure exposure) {
    this.services = services;
    this.table = table;
    this.exposure = exposure;
    this.defaults =
        table.routes().stream()
            .filter(Route::holdsDefaults)
            .collect(toMap(Route::service, route -> route));
    this.declared = table.routesIn(exposure.pool()).stream().collect(groupingBy(Route::service));
  }

  Destinations plan() {
    Map<String, Destination> byWay = new TreeMap<>();
    for (Route route : table.routesIn(exposure.pool())) {
      if (isCarried(route.service())) {
        Destination destination = unlessClosed(route.service(), destinationOf(route));
        Way.of(route).forEach(way -> byWay.put(way.key(), destination));
      }
    }
    NamePatterns reachable = exposure.byName();
    Stream.concat(
            services.all().stream().map(Service::name), table.routes().stream().map(Route::service))
        .filter(name -> reachable.matches(name) && ServiceNames.isRoutable(name) && isCarried(name))
        .forEach(name -> byWay.computeIfAbsent("/" + name, way -> unlessClosed(name, named(name))));
    Map<String, Destination> logins = new TreeMap<>();
    byWay.values().stream()
        .flatMap(destination -> destination.handling().access().checks().stream())
        .forEach(check -> logins.put(check.service(), named(check.service())));
    return new Destinations(byWay, logins);
  }

  private boolean isCarried(String service) {
    return services.named(service).filter(Service::isTcpOnly).isEmpty();
  }

  private Destination unlessClosed(String service, Destination destination) {
    return table.closed().containsKey(service) ? destination.closed() : destination;
  }

  /** Follows the service's defaults alone. */
  private Destination named(String service) {
    return byName.computeIfAbsent(
        service,
        first ->
            destinationOf(
                defaults.getOrDefault(
                    service,
                    new Route("", service, List.of(), List.of(), false, List.of(), Policy.NONE))));
  }

  private Destination destinationOf(Route route) {
    Policy policy = table.policyOf(route).orVerifyTls(exposure.verifyTls());
    Optional<Service> service = services.named(route.service());
    boolean ownLimit = !route.holdsDefaults() && route.policy().rateLimit().isPresent();
    Handling handling =
        Handling.of(
            policy,
            service,
            ownLimit ? "route " + route.name() : "service " + route.service(),
            accessOf(route));
    // A trial divides the traffic of a service with no route too, if another installation runs it.
    String label = route.name().isEmpty() ? "_" + route.service() : route.name().replace('/', '_');
    return Destination.of(label, numbered++, policy, service, handling);
  }

  /** The headers of the route's own checks come first. */
  private Access accessOf(Route route) {
    Map<String, HeaderName> claimed = new LinkedHashMap<>();
    Stream.concat(Stream.of(route), declared.getOrDefault(route.service(), List.of()).stream())
        .flatMap(each -> table.checksOf(each).stream())
        .flatMap(check -> check.responseHeaders().stream())
        .forEach(header -> claimed.putIfAbsent(header.folded(), header));
    return new Access(table.checksOf(route), claimed.values().stream().limit(MAX_CLAIMED).toList());
  }
}
