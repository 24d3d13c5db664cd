package dev.rollcall.controller.nginx;

import dev.rollcall.controller.routes.Route;
import dev.rollcall.controller.routes.RouteTable;
import dev.rollcall.core.catalog.Services;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Renders the body of the gateway's file. Equal input gives equal text. The base configuration that
 * includes the file is helm/rollcall/gateway/nginx.conf.
 */
@Component
public final class NginxRenderer {
  private static final String STAND_INS =
      """

      # For a gateway of release 0.1.0. A later one defines these anew.
      map "" $rollcall_caller { default $remote_addr; }
      map "" $rollcall_location { default $upstream_http_location; }
      map "" $rollcall_peer { default ""; }
      """;

  private final GatewaySettings settings;

  public NginxRenderer(GatewaySettings settings) {
    this.settings = settings;
  }

  /** Takes no traffic log if requests are not counted. */
  public String render(Services services, RouteTable table, Optional<TrafficLog> traffic) {
    Destinations destinations = Destinations.of(services, table, settings.routesByName());
    List<Handling> handlings = destinations.handlingsByName();
    ConfigText out = new ConfigText().lines(STAND_INS);
    traffic.ifPresent(log -> log.write(out));
    destinations.write(out);
    if (settings.routesByName()) {
      destinations.writeNames(out);
    }
    Stream.concat(
            Stream.of(""),
            table.routes().stream().flatMap(route -> route.hosts().stream()).distinct().sorted())
        .forEach(
            host ->
                Locations.server(
                    out,
                    host.isEmpty()
                        ? "include listen-default.conf;"
                        : "include listen.conf;\nserver_name " + host + ";",
                    locations ->
                        writeLocations(
                            locations, routesByPath(table, host), destinations, handlings)));
    if (settings.exportServices()) {
      Locations.server(
          out, "include listen-export.conf;", locations -> locations.exported(handlings));
    }
    return out.toString();
  }

  /** nginx picks the longest prefix. For the same prefix, a route that names the host wins. */
  private static Map<String, Route> routesByPath(RouteTable table, String host) {
    Map<String, Route> byPath = new TreeMap<>();
    Stream.concat(
            table.routes().stream().filter(route -> route.hosts().isEmpty()),
            table.routes().stream().filter(route -> route.hosts().contains(host)))
        .forEach(route -> route.paths().forEach(path -> byPath.put(path, route)));
    return byPath;
  }

  private void writeLocations(
      Locations locations,
      Map<String, Route> byPath,
      Destinations destinations,
      List<Handling> handlings) {
    byPath.forEach(
        (path, route) ->
            locations.declared(
                route, path, Optional.ofNullable(destinations.byRoute().get(route.name()))));
    if (byPath.containsKey("")) {
      return;
    }
    if (settings.automaticRoutes()) {
      locations.automatic(settings.domain(), handlings);
    } else {
      locations.refuseTheRest();
    }
  }
}
