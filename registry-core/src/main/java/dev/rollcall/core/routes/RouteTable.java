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
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The routes in force.
 *
 * @param conflicts why each route that lost a conflict is left out, by its name
 * @param defaults each service's defaults, by its name
 * @param closed by a service's name, a route that should guard it and is not in force
 */
public record RouteTable(
    List<Route> routes,
    Map<String, String> conflicts,
    Map<String, Policy> defaults,
    Map<String, String> closed) {
  public static final RouteTable EMPTY = new RouteTable(List.of(), Map.of());

  /** A route and when it was first declared. */
  public record Declared(Route route, Instant created) {}

  private RouteTable(List<Route> routes, Map<String, String> conflicts) {
    this(
        routes,
        conflicts,
        routes.stream().filter(Route::holdsDefaults).collect(toMap(Route::service, Route::policy)),
        Map.of());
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
    RouteTable table = new RouteTable(List.copyOf(accepted), conflicts);
    return table.closing(
        strongestFirst.stream()
            .filter(route -> conflicts.containsKey(route.name()) && table.leavesOpen(route, owners))
            .collect(toMap(Route::service, Route::name, (first, other) -> first)));
  }

  /** Whether requests that a route which is left out would have checked can reach its service. */
  private boolean leavesOpen(Route loser, Map<String, Route> owners) {
    Optional<Auth> wanted = loser.policy().auth();
    return wanted.isPresent()
        && !wanted.equals(defaultsOf(loser.service()).auth())
        && claims(loser).stream()
            .map(owners::get)
            .anyMatch(
                owner ->
                    owner == null
                        || (owner.service().equals(loser.service())
                            && !owner.policy().auth().equals(wanted)));
  }

  /** This table with more services closed. Takes routes' names by their services'. */
  public RouteTable closing(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(more);
    all.putAll(closed);
    return new RouteTable(routes, conflicts, defaults, all);
  }

  /** Says why a service is closed, if it is. */
  public Optional<String> closureOf(String service) {
    return Optional.ofNullable(closed.get(service)).map(route -> explainClosure(service, route));
  }

  public static String explainClosure(String service, String route) {
    return "The gateways let no request through to %s, since the route %s names auth and is not in force."
        .formatted(service, route);
  }

  /** The checks that a request must pass, in order. No route replaces that of the defaults. */
  public List<Auth> checksOf(Route route) {
    return Stream.of(defaultsOf(route.service()), route.policy())
        .flatMap(policy -> policy.auth().stream())
        .distinct()
        .toList();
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
   * Says how callers can get around a route's split or auth, if they can.
   *
   * @param byName whether services can be reached by their names, with no declared route
   */
  public Optional<String> bypassOf(Route route, boolean byName) {
    Policy usual = defaultsOf(route.service());
    return Stream.of(
            Optional.of("auth")
                .filter(field -> route.policy().auth().isPresent() && usual.auth().isEmpty())
                .flatMap(field -> wayAround(route, field, Policy::auth, byName)),
            Optional.of("split")
                .filter(field -> !route.policy().shares().isEmpty() && usual.shares().isEmpty())
                .flatMap(field -> wayAround(route, field, Policy::split, byName)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Optional<String> wayAround(
      Route route, String field, Function<Policy, Optional<?>> value, boolean byName) {
    return Stream.concat(
            Stream.of("the name " + route.service()).filter(way -> byName),
            routes.stream()
                .filter(each -> each.service().equals(route.service()))
                .filter(each -> !each.holdsDefaults() && value.apply(each.policy()).isEmpty())
                .map(each -> "the route " + each.name()))
        .findFirst()
        .map(
            way ->
                "Callers that use %s bypass its %s. A route with neither hosts nor paths sets that for every way in."
                    .formatted(way, field));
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
