package dev.rollcall.controller.nginx;

import dev.rollcall.controller.routes.Route;
import dev.rollcall.controller.routes.RouteTable;
import dev.rollcall.core.catalog.ServiceNames;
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
  private record Resolved(Route route, Optional<Upstream> upstream) {}

  private final GatewaySettings settings;

  public NginxRenderer(GatewaySettings settings) {
    this.settings = settings;
  }

  public String render(Services services, RouteTable table) {
    List<Resolved> routes =
        table.routes().stream()
            .map(route -> new Resolved(route, RouteUpstreams.of(route, services)))
            .toList();
    Map<String, Optional<Upstream>> byService = new TreeMap<>();
    if (settings.automaticRoutes() || settings.exportServices()) {
      table.routes().forEach(route -> byService.put(route.service(), Optional.empty()));
      services.all().stream()
          .filter(service -> ServiceNames.isRoutable(service.name()))
          .forEach(service -> byService.put(service.name(), Upstream.of(service)));
    }

    ConfigText out = new ConfigText();
    writeUpstreams(
        out,
        Stream.concat(byService.values().stream(), routes.stream().map(Resolved::upstream))
            .flatMap(Optional::stream));
    if (settings.automaticRoutes() || settings.exportServices()) {
      // The slash keeps a service named "default" or "include" from being read as a keyword.
      out.block(
          "map /$rollcall_service $rollcall_target",
          () ->
              byService.forEach(
                  (name, upstream) ->
                      out.line(
                          "/" + name + " " + upstream.map(Upstream::url).orElse("none") + ";")));
    }
    out.block("server", () -> writeLocations(out.line("include listen-default.conf;"), routes, ""));
    table.routes().stream()
        .flatMap(route -> route.hosts().stream())
        .distinct()
        .sorted()
        .forEach(
            host ->
                out.block(
                    "server",
                    () ->
                        writeLocations(
                            out.line("include listen.conf;").line("server_name " + host + ";"),
                            routes,
                            host)));
    if (settings.exportServices()) {
      out.block(
          "server",
          () ->
              out.line("include listen-export.conf;")
                  .block("location /", () -> Locations.exported(out)));
    }
    return out.toString();
  }

  private static void writeUpstreams(ConfigText out, Stream<Upstream> all) {
    Map<String, Upstream> byName = new TreeMap<>();
    all.forEach(upstream -> byName.put(upstream.name(), upstream));
    // A kilobyte for each server and upstream, rounded up so that most changes leave the size
    // alone.
    int entries =
        byName.size()
            + byName.values().stream().mapToInt(upstream -> upstream.servers().size()).sum();
    byName.values().forEach(upstream -> upstream.write(out, (entries / 1024 + 2) * 1024));
  }

  /** nginx picks the longest prefix. For the same prefix, a route that names the host wins. */
  private void writeLocations(ConfigText out, List<Resolved> routes, String host) {
    Map<String, Resolved> byPath = new TreeMap<>();
    Stream.concat(
            routes.stream().filter(each -> each.route().hosts().isEmpty()),
            routes.stream().filter(each -> each.route().hosts().contains(host)))
        .forEach(each -> each.route().paths().forEach(path -> byPath.put(path, each)));

    byPath.forEach(
        (path, each) -> {
          out.line("# route " + each.route().name());
          for (String match : path.isEmpty() ? List.of("/") : List.of("= " + path, path + "/")) {
            out.block(
                "location " + match,
                () -> Locations.declared(out, each.route(), path, each.upstream()));
          }
        });
    if (!byPath.containsKey("")) {
      out.block(
          "location /",
          settings.automaticRoutes()
              ? () -> Locations.automatic(out, settings.domain())
              : () -> out.line(Locations.NO_ROUTE));
    }
  }
}
