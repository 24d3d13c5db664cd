package dev.rollcall.controller.nginx;

import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out which nginx servers there are, and which declared routes apply on each. */
record VirtualHosts(RouteTable table, Teams teams, GatewaySettings settings) {
  /** The name of the server for hosts that no other matches. */
  static final String ANY = "";

  /** Sorted. A host also needs a server to keep other teams' routes off it. */
  List<String> names() {
    Set<String> names = new TreeSet<>(Set.of(ANY));
    table.routes().forEach(route -> names.addAll(route.hosts()));
    if (table.routes().stream()
        .anyMatch(
            route ->
                route.team().isPresent() && route.hosts().isEmpty() && !route.holdsDefaults())) {
      teams.teams().forEach(team -> names.addAll(team.hosts()));
      if (settings.automaticRoutes()) {
        names.add("*." + settings.domain());
      }
    }
    return List.copyOf(names);
  }

  /** nginx picks the longest prefix. For the same prefix, a route that names the host wins. */
  Map<String, Route> routesByPath(String host) {
    Map<String, Route> byPath = new TreeMap<>();
    Stream.concat(
            table.routes().stream()
                .filter(route -> route.hosts().isEmpty() && isOpenTo(route, host)),
            table.routes().stream().filter(route -> route.hosts().contains(host)))
        .forEach(route -> route.paths().forEach(path -> byPath.put(path, route)));
    return byPath;
  }

  private boolean isOpenTo(Route route, String host) {
    if (route.team().isEmpty()) {
      return true;
    }
    boolean automatic = settings.automaticRoutes() && host.endsWith("." + settings.domain());
    return !automatic
        && teams.withHost(host).map(Team::namespace).or(route::team).equals(route.team());
  }
}
