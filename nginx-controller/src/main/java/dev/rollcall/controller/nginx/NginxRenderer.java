package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import java.util.LinkedHashMap;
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
  private static final String NO_INSTANCE =
      "return 503 '{\"status\":503,\"title\":\"Service Unavailable\",\"detail\":\"The service is"
          + " known but has no routable instance.\"}\\n"
          + "';";
  private static final String NO_ROUTE =
      "return 404 '{\"status\":404,\"title\":\"Not Found\",\"detail\":\"No route or registered"
          + " service matches this request.\"}\\n"
          + "';";

  private final GatewaySettings settings;

  public NginxRenderer(GatewaySettings settings) {
    this.settings = settings;
  }

  public String render(Services services) {
    Map<String, Optional<Upstream>> byService = new LinkedHashMap<>();
    services.all().stream()
        .filter(service -> ServiceNames.isRoutable(service.name()))
        .forEach(service -> byService.put(service.name(), Upstream.of(service)));
    List<Upstream> upstreams = byService.values().stream().flatMap(Optional::stream).toList();

    ConfigText out = new ConfigText();
    int zoneKilobytes = zoneKilobytes(upstreams);
    upstreams.forEach(upstream -> upstream.write(out, zoneKilobytes));
    // The slash keeps a service named "default" or "include" from being read as a keyword.
    out.block(
        "map /$rollcall_service $rollcall_target",
        () ->
            byService.forEach(
                (name, upstream) ->
                    out.line("/" + name + " " + upstream.map(Upstream::url).orElse("none") + ";")));
    out.block(
        "server",
        () -> {
          out.line("include listen-default.conf;");
          out.block("location /", () -> automaticRoutes(out));
        });
    return out.toString();
  }

  /**
   * One location and a map, since a location for each service would slow every reload. It works on
   * the raw URI, so that escapes such as %2F reach the instance as they were sent.
   */
  private void automaticRoutes(ConfigText out) {
    out.lines(
        """
        set $rollcall_service "";
        if ($request_uri ~ "^/(?<rollcall_service>[\\w.-]+)(?:/|(?=[?]|$))(?<rollcall_rest>.*)") {
          set $rollcall_uri /$rollcall_rest;
          set $rollcall_prefix /$rollcall_service;
        }
        if ($host ~ "^(?<rollcall_service>.+)[.]%s$") {
          set $rollcall_uri $request_uri;
          set $rollcall_prefix "";
        }
        if ($rollcall_target = "") { %s }
        if ($rollcall_target = none) { %s }
        proxy_pass $rollcall_target$rollcall_uri;
        """
            .formatted(settings.domain().replace(".", "[.]"), NO_ROUTE, NO_INSTANCE));
  }

  /**
   * A kilobyte for each server and upstream, rounded up so that most changes leave the size alone.
   */
  private static int zoneKilobytes(List<Upstream> upstreams) {
    int entries =
        upstreams.size() + upstreams.stream().mapToInt(upstream -> upstream.servers().size()).sum();
    return (entries / 1024 + 2) * 1024;
  }
}
