package dev.rollcall.controller.routes;

import static java.util.Comparator.comparing;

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
 */
public record RouteTable(List<Route> routes, Map<String, String> conflicts) {
  public static final RouteTable EMPTY = new RouteTable(List.of(), Map.of());

  /** A route and when it was first declared. */
  public record Declared(Route route, Instant created) {}

  /**
   * Where two routes claim the same host and path, the older one wins and the other is left out.
   */
  public static RouteTable of(Collection<Declared> declared) {
    Map<String, String> owners = new HashMap<>();
    Map<String, String> conflicts = new TreeMap<>();
    List<Route> accepted = new ArrayList<>();
    List<Route> oldestFirst =
        declared.stream()
            .sorted(comparing(Declared::created).thenComparing(each -> each.route().name()))
            .map(Declared::route)
            .toList();
    for (Route route : oldestFirst) {
      List<String> claims = claims(route);
      Optional<String> taken = claims.stream().filter(owners::containsKey).findFirst();
      if (taken.isPresent()) {
        conflicts.put(
            route.name(), "The older route " + owners.get(taken.get()) + " has " + taken.get());
      } else {
        claims.forEach(claim -> owners.put(claim, route.name()));
        accepted.add(route);
      }
    }
    accepted.sort(comparing(Route::name));
    return new RouteTable(List.copyOf(accepted), conflicts);
  }

  private static List<String> claims(Route route) {
    return (route.hosts().isEmpty() ? Stream.of("") : route.hosts().stream())
        .flatMap(host -> route.paths().stream().map(path -> host + path + "/**"))
        .toList();
  }
}
