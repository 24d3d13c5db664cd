package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import java.util.Map;
import java.util.Optional;

/**
 * Renders the body of one pool's file. Equal input gives equal text. The base configuration that
 * includes the file is helm/rollcall/gateway/nginx.conf.
 */
public record NginxRenderer(Exposure exposure, Teams teams) {

  public Rendering render(Services services, RouteTable table, Optional<TrafficLog> log) {
    Optional<TrafficLog> traffic = log.filter(found -> exposure.countsRequests());
    ConfigText out = new ConfigText();
    traffic.ifPresent(found -> found.write(out));
    Destinations destinations = Destinations.of(services, table, exposure);
    // Where requests are not counted, any service may be busy.
    destinations.write(
        out, service -> traffic.map(found -> found.busyServices().contains(service)).orElse(true));
    Map<String, String> wayByPath = RouteMatching.write(out, table, exposure, teams);
    Servers servers = new Servers(out, destinations.handlings(), traffic);
    servers.writePublic(wayByPath, exposure);
    if (exposure.exportsServices()) {
      servers.writeExport();
    }
    return out.finish();
  }
}
