package dev.rollcall.controller.nginx;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Auth;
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
  private final Sites sites;
  private final Map<String, Route> defaults;
  private final Map<String, List<Route>> declared;
  private final Map<String, List<Route>> inAnyPool;
  private final Map<String, Destination> byName = new HashMap<>();
  private int numbered;

  Planner(Services services, RouteTable table, Exposure exposure, Sites sites) {
    this.services = services;
    this.table = table;
    this.exposure = exposure;
    this.sites = sites;
    this.defaults =
        table.routes().stream()
            .filter(Route::holdsDefaults)
            .collect(toMap(Route::service, route -> route));
    this.declared = table.routesIn(exposure.pool()).stream().collect(groupingBy(Route::service));
    this.inAnyPool = table.routes().stream().collect(groupingBy(Route::service));
  }

  Destinations plan() {
    Map<String, Destination> byWay = new TreeMap<>();
    for (Route route : table.routesIn(exposure.pool())) {
      if (isCarried(route.service())) {
        Destination destination = unlessClosed(route.service(), destinationOf(route, false));
        Way.of(route).forEach(way -> byWay.put(way.key(), destination));
      }
    }
    namesAmong(exposure.byName())
        .forEach(name -> byWay.put("/" + name, unlessClosed(name, named(name))));
    Exports exports = planExports(byWay);
    Map<String, Destination> logins = new TreeMap<>();
    byWay.values().stream()
        .flatMap(destination -> destination.handling().access().checks().stream())
        .forEach(check -> logins.put(check.service(), named(check.service())));
    return new Destinations(byWay, logins, exports);
  }

  /** A peer may ask for a service that has just left, and must then get a 503. */
  private Exports planExports(Map<String, Destination> byWay) {
    exposure.forPeers().patterns().stream()
        .filter(pattern -> pattern.matches("[a-z0-9._-]{0,63}[*]?"))
        .forEach(pattern -> byWay.put(Exports.keyOf(pattern), Destination.EMPTY));
    Map<String, Protocol> servable = new HashMap<>();
    for (String name : namesAmong(exposure.forPeers())) {
      Destination local = unlessClosed(name, destinationOf(defaultsOf(name), true));
      byWay.put(Exports.WAY + name, local);
      if (!local.shares().isEmpty()
          && local.handling().access().checks().stream().allMatch(this::canAskHere)) {
        servable.put(name, services.namedOrEmpty(name).protocol());
      }
    }
    return new Exports(sites.id(), servable);
  }

  private boolean canAskHere(Auth check) {
    Destination login = named(check.service());
    return !login.shares().isEmpty() && !login.handling().grpc();
  }

  private List<String> namesAmong(NamePatterns patterns) {
    return Stream.of(
            services.all().stream().map(Service::name),
            table.routes().stream().map(Route::service),
            sites.known().stream().sorted())
        .flatMap(names -> names)
        .filter(name -> patterns.matches(name) && ServiceNames.isRoutable(name) && isCarried(name))
        .distinct()
        .toList();
  }

  private boolean isCarried(String service) {
    return services.named(service).filter(Service::isTcpOnly).isEmpty();
  }

  private Destination unlessClosed(String service, Destination destination) {
    return table.closed().containsKey(service) ? destination.closed() : destination;
  }

  /** Follows the service's defaults alone. */
  private Destination named(String service) {
    return byName.computeIfAbsent(service, first -> destinationOf(defaultsOf(service), false));
  }

  private Route defaultsOf(String service) {
    return defaults.getOrDefault(
        service, new Route("", service, List.of(), List.of(), false, List.of(), Policy.NONE));
  }

  /** A request from a peer never goes on to another. */
  private Destination destinationOf(Route route, boolean fromPeer) {
    Policy policy = table.policyOf(route).orVerifyTls(exposure.verifyTls());
    Service service = services.namedOrEmpty(route.service());
    Optional<Remote> remote = fromPeer ? Optional.empty() : Remote.of(service, sites);
    boolean ownLimit = !route.holdsDefaults() && route.policy().rateLimit().isPresent();
    Handling handling =
        Handling.of(
            policy,
            service,
            remote,
            ownLimit ? "route " + route.name() : "service " + route.service(),
            accessOf(route, fromPeer));
    // A trial divides the traffic of a service with no route too, if another installation runs it.
    String label = route.name().isEmpty() ? "_" + route.service() : route.name().replace('/', '_');
    return Destination.of(label, numbered++, policy, service, remote, handling);
  }

  /** The headers of the route's own checks come first. */
  private Access accessOf(Route route, boolean fromPeer) {
    Map<String, HeaderName> claimed = new LinkedHashMap<>();
    // Only one pool takes peers' requests, for all of them.
    Stream.concat(
            Stream.of(route),
            (fromPeer ? inAnyPool : declared).getOrDefault(route.service(), List.of()).stream())
        .flatMap(each -> table.checksOf(each).stream())
        .flatMap(check -> check.responseHeaders().stream())
        .forEach(header -> claimed.putIfAbsent(header.folded(), header));
    return new Access(
        table.checksOf(route),
        claimed.values().stream().limit(MAX_CLAIMED).toList(),
        fromPeer && !claimed.isEmpty());
  }
}
