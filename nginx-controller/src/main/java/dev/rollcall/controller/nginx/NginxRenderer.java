package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Renders the body of the gateway's file. Equal input gives equal text. The base configuration that
 * includes the file is helm/rollcall/gateway/nginx.conf.
 */
@Component
public final class NginxRenderer {

  private final GatewaySettings settings;
  private final Teams teams;

  public NginxRenderer(GatewaySettings settings, Teams teams) {
    this.teams = teams;
    this.settings = settings;
  }

  /** Takes no traffic log if requests are not counted. */
  public String render(Services services, RouteTable table, Optional<TrafficLog> traffic) {
    Destinations destinations = Destinations.of(services, table, settings);
    List<Handling> handlings = destinations.handlingsByName();
    ConfigText out = new ConfigText();
    traffic.ifPresent(log -> log.write(out));
    // Where requests are not counted, any service may be busy.
    destinations.write(
        out, service -> traffic.map(log -> log.busyServices().contains(service)).orElse(true));
    if (settings.routesByName()) {
      destinations.writeNames(out);
    }
    VirtualHosts hosts = new VirtualHosts(table, teams, settings);
    for (String host : hosts.names()) {
      Locations.server(
          out,
          traffic,
          host.equals(VirtualHosts.ANY)
              ? "include listen-default.conf;"
              : "include listen.conf;\nserver_name " + host + ";",
          locations ->
              writeLocations(locations, hosts.routesByPath(host), destinations, handlings));
    }
    if (settings.exportServices()) {
      Locations.server(
          out, traffic, "include listen-export.conf;", locations -> locations.exported(handlings));
    }
    return out.toString();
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
