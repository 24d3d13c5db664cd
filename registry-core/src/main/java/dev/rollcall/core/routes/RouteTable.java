package dev.rollcall.core.routes;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The routes in force.
 *
 * @param conflicts why each route that lost a conflict is left out, by its name
 * @param defaults each service's defaults, by its name
 */
public record RouteTable(
    List<Route> routes, Map<String, String> conflicts, Map<String, Policy> defaults) {
  public static final RouteTable EMPTY = new RouteTable(List.of(), Map.of());

  /** A route and when it was first declared. */
  public record Declared(Route route, Instant created) {}

  private RouteTable(List<Route> routes, Map<String, String> conflicts) {
    this(
        routes,
        conflicts,
        routes.stream().filter(Route::holdsDefaults).collect(toMap(Route::service, Route::policy)));
  }

  /**
   * Where two routes claim the same host and path in one pool, or one service's defaults, the
   * operator's wins over a team's, or else the older one, and the other is left out.
   */
  public static RouteTable of(Collection<Declared> declared) {
    Map<String, Route> owners = new HashMap<>();
    Map<String, String> conflicts = new TreeMap<>();
    List<Route> accepted = new ArrayList<>();
    List<Route> strongestFirst =
        declared.stream()
            .sorted(
                comparing((Declared each) -> each.route().team().isPresent())
                    .thenComparing(Declared::created)
                    .thenComparing(each -> each.route().name()))
            .map(Declared::route)
            .toList();
    for (Route route : strongestFirst) {
      List<String> claims = claims(route);
      Optional<String> taken = claims.stream().filter(owners::containsKey).findFirst();
      if (taken.isPresent()) {
        Route winner = requireNonNull(owners.get(taken.get()));
        String rank = winner.team().isEmpty() && route.team().isPresent() ? "operator's" : "older";
        conflicts.put(
            route.name(), "The " + rank + " route " + winner.name() + " has " + taken.get());
      } else {
        claims.forEach(claim -> owners.put(claim, route));
        accepted.add(route);
      }
    }
    accepted.sort(comparing(Route::name));
    return new RouteTable(List.copyOf(accepted), conflicts);
  }

  /** A route's policy, with its service's defaults filled in. */
  public Policy policyOf(Route route) {
    return route.policy().orElse(defaultsOf(route.service()));
  }

  public Policy defaultsOf(String service) {
    return defaults.getOrDefault(service, Policy.NONE);
  }

  /** The routes that name a pool. */
  public List<Route> routesIn(String pool) {
    return routes.stream().filter(route -> route.pools().contains(pool)).toList();
  }

  /**
   * Says how callers can get around a route's split, if they can.
   *
   * @param byName whether services can be reached by their names, with no declared route
   */
  public Optional<String> bypassOf(Route route, boolean byName) {
    if (route.policy().shares().isEmpty() || !defaultsOf(route.service()).shares().isEmpty()) {
      return Optional.empty();
    }
    return Stream.concat(
            Stream.of("the name " + route.service()).filter(way -> byName),
            routes.stream()
                .filter(each -> each.service().equals(route.service()))
                .filter(each -> !each.holdsDefaults() && each.policy().split().isEmpty())
                .map(each -> "the route " + each.name()))
        .findFirst()
        .map(
            way ->
                "Callers that use "
                    + way
                    + " bypass its split. A route with neither hosts nor paths sets a split for"
                    + " every way in.");
  }

  private static List<String> claims(Route route) {
    if (route.holdsDefaults()) {
      return List.of("the defaults of " + route.service());
    }
    return (route.hosts().isEmpty() ? Stream.of("") : route.hosts().stream())
        .flatMap(host -> route.paths().stream().map(path -> host + path + "/**"))
        .flatMap(
            claim ->
                route.pools().stream()
                    .map(
                        pool ->
                            pool.equals(PoolNames.DEFAULT)
                                ? claim
                                : claim + " in the pool " + pool))
        .toList();
  }
}
