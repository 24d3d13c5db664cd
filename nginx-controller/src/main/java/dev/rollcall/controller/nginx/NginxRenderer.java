package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.text.NamePatterns;
import java.util.Map;
import java.util.Optional;

/**
 * Renders the body of one pool's file. Equal input gives equal text. The base configuration that
 * includes the file is helm/rollcall/gateway/nginx.conf.
 */
public record NginxRenderer(Exposure exposure, Teams teams) {

  public Rendering render(Services services, RouteTable table, Optional<TrafficLog> log) {
    return render(services, table, log, Map.of(), Sites.NONE);
  }

  /** Takes the percent of its weight for each instance that is in its slow start. */
  public Rendering render(
      Services services,
      RouteTable table,
      Optional<TrafficLog> log,
      Map<InstanceKey, Integer> warming,
      Sites sites) {
    Optional<TrafficLog> traffic = log.filter(found -> exposure.countsRequests());
    ConfigText out = new ConfigText();
    // A route's auth notes its tries here, for the traffic log.
    out.map("\"\"", "$rollcall_asked", Map.of());
    traffic.ifPresent(found -> found.write(out));
    Destinations destinations = new Planner(services, table, exposure, sites).plan();
    // Where requests are not counted, any service may be busy.
    destinations.write(
        out,
        service -> traffic.map(found -> found.busyServices().contains(service)).orElse(true),
        warming);
    Map<String, String> wayByPath = RouteMatching.write(out, table, exposure, teams);
    Servers servers = new Servers(out, destinations, traffic);
    servers.writePublic(wayByPath, exposure);
    if (exposure.exportsServices()) {
      servers.writeExport();
    }
    if (!exposure.forPeers().equals(NamePatterns.NONE)) {
      servers.writePeerPort();
    }
    return out.finish();
  }
}
