package dev.rollcall.controller.nginx;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableMap;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds a request's declared route. nginx picks the longest path, and maps then pick by host, or
 * fall back to a shorter path. A server for each host would have to repeat every path.
 */
final class RouteMatching {

  /** The value of {@code $rollcall_way} if no declared route matches. */
  private static final String NO_WAY = "\"\"";

  private static final String HOST = "$rollcall_routed_host";

  private final ConfigText out;

  /** Paths that the same routes claim share a map of their hosts. */
  private final Map<List<String>, String> hostMaps = new HashMap<>();

  private final Map<String, String> wayByPath = new TreeMap<>();

  private int defined;

  private RouteMatching(ConfigText out) {
    this.out = out;
  }

  /** Writes the maps, and gives for each path a way's key, or a variable that holds one. */
  static Map<String, String> write(
      ConfigText out, RouteTable table, Exposure exposure, Teams teams) {
    List<Way> ways = table.routesIn(exposure.pool()).stream().flatMap(Way::of).toList();
    // A request that an old worker has relayed sets it.
    out.map("\"\"", HOST, Map.of("default", "$host"));
    if (ways.stream().anyMatch(way -> isForAnyHost(way) && way.route().team().isPresent())) {
      out.map(HOST, "$rollcall_host_owner", owners(exposure, teams));
    }
    out.map("$rollcall_way", "$rollcall_way_service", byKey(ways, way -> way.route().service()));
    out.map(
        "$rollcall_way",
        "$rollcall_way_prefix",
        byKey(ways.stream().filter(Way::strips).toList(), Way::path));
    RouteMatching matching = new RouteMatching(out);
    matching.wayByPath.put("", NO_WAY);
    // Sorted, a path comes after those that it falls back to.
    ways.stream()
        .collect(groupingBy(Way::path, TreeMap::new, Collectors.toList()))
        .forEach(matching::choose);
    return matching.wayByPath;
  }

  /** For the same path, a route that names the host wins. */
  private void choose(String path, List<Way> ways) {
    String shorter = path;
    while (!wayByPath.containsKey(shorter)) {
      shorter = shorter.substring(0, shorter.lastIndexOf('/'));
    }
    String fallback = requireNonNull(wayByPath.get(shorter));
    String forAnyHost =
        ways.stream()
            .filter(RouteMatching::isForAnyHost)
            .findFirst()
            .map(way -> keptOffOthersHosts(way, fallback))
            .orElse(fallback);
    List<Way> named = ways.stream().filter(way -> !isForAnyHost(way)).toList();
    wayByPath.put(path, named.isEmpty() ? forAnyHost : byHost(named, forAnyHost));
  }

  private String keptOffOthersHosts(Way way, String fallback) {
    return way.route()
        .team()
        .map(
            team ->
                define(
                    "$rollcall_host_owner",
                    "$rollcall_team_way_",
                    ImmutableMap.of("\"\"", way.key(), "/" + team, way.key(), "default", fallback)))
        .orElse(way.key());
  }

  private String byHost(List<Way> ways, String fallback) {
    Map<String, String> byRoute = new LinkedHashMap<>(Map.of("default", fallback));
    ways.forEach(way -> byRoute.put("/" + way.route().name(), way.key()));
    String route =
        hostMaps.computeIfAbsent(
            ways.stream().map(way -> way.route().name()).toList(), names -> defineHosts(ways));
    return define(route, "$rollcall_host_way_", byRoute);
  }

  private String defineHosts(List<Way> ways) {
    Map<String, String> byHost = new TreeMap<>();
    for (Way way : ways) {
      way.route().hosts().forEach(host -> byHost.put(asKey(host), "/" + way.route().name()));
    }
    return define(HOST, "$rollcall_host_route_", byHost);
  }

  private String define(String subject, String prefix, Map<String, String> entries) {
    String variable = prefix + defined++;
    out.map(subject, variable, entries);
    return variable;
  }

  /** A team's path does not apply on another team's host, or on an automatic one. */
  private static Map<String, String> owners(Exposure exposure, Teams teams) {
    String suffix = "." + exposure.domain();
    Map<String, String> owners = new LinkedHashMap<>(Map.of("hostnames", ""));
    if (exposure.hasAutomaticRoutes()) {
      owners.put("*" + suffix, "automatic");
    }
    for (Team team : teams.teams()) {
      team.hosts().stream()
          .filter(host -> !(exposure.hasAutomaticRoutes() && host.endsWith(suffix)))
          .forEach(host -> owners.putIfAbsent(asKey(host), "/" + team.namespace()));
    }
    return owners;
  }

  /** A backslash keeps a host from being read as one of a map's keywords. */
  private static String asKey(String host) {
    return host.matches("default|include|hostnames") ? "\\\\" + host : host;
  }

  private static Map<String, String> byKey(List<Way> ways, Function<Way, String> value) {
    return ways.stream().collect(toMap(Way::key, value, (first, same) -> first, TreeMap::new));
  }

  private static boolean isForAnyHost(Way way) {
    return way.route().hosts().isEmpty();
  }
}
