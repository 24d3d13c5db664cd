package dev.rollcall.controller.nginx;

import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.routes.Route;
import java.time.Duration;
import java.util.Optional;

/**
 * The contents of location blocks. They work on the raw URI, so that escapes such as %2F reach the
 * instance as they were sent.
 */
final class Locations {
  static final String NO_ROUTE =
      problem(404, "Not Found", "No route or registered service matches this request.");

  private static final String NO_INSTANCE =
      problem(503, "Service Unavailable", "The service is known but has no routable instance.");
  private static final String ODD_PREFIX =
      problem(400, "Bad Request", "Send the start of the path without escapes or dot segments.");
  private static final String REST = "(?:/|(?=[?]|$))(?<rollcall_rest>.*)";
  private static final Duration RETRY_WINDOW = ofSeconds(10);

  private Locations() {}

  /** One location and a map, since a location for each service would slow every reload. */
  static void automatic(ConfigText out, String domain) {
    out.lines(
        """
        set $rollcall_service "";
        if ($request_uri ~ "^/(?<rollcall_service>[\\w.-]+)%s") {
          set $rollcall_uri /$rollcall_rest;
          set $rollcall_prefix /$rollcall_service;
        }
        if ($host ~ "^(?<rollcall_service>.+)[.]%s$") {
          set $rollcall_uri $request_uri;
          set $rollcall_prefix "";
        }
        """
            .formatted(REST, literal(domain)));
    toMappedService(out);
  }

  /** An exported Service is called by its bare name, or by any longer form of it in cluster DNS. */
  static void exported(ConfigText out) {
    out.lines(
        """
        set $rollcall_service "";
        if ($host ~ "^(?<rollcall_service>[^.]+)") {
          set $rollcall_uri $request_uri;
        }
        """);
    toMappedService(out);
  }

  static void declared(ConfigText out, Route route, String path, Optional<Upstream> upstream) {
    if (upstream.isEmpty()) {
      out.line(NO_INSTANCE);
      return;
    }
    route.maxBodyBytes().ifPresent(bytes -> out.line("client_max_body_size " + bytes + ";"));
    route
        .timeout()
        .ifPresent(
            timeout ->
                out.line("proxy_read_timeout " + timeout.toMillis() + "ms;")
                    .line("proxy_send_timeout " + timeout.toMillis() + "ms;")
                    .line(
                        "proxy_next_upstream_timeout "
                            + Math.min(timeout.toMillis(), RETRY_WINDOW.toMillis())
                            + "ms;"));
    if (route.stripPrefix() && !path.isEmpty()) {
      out.line("if ($request_uri !~ \"^" + literal(path) + REST + "\") { " + ODD_PREFIX + " }")
          .line("set $rollcall_prefix " + path + ";")
          .line("proxy_pass " + upstream.get().url() + "/$rollcall_rest;");
    } else {
      out.line("proxy_pass " + upstream.get().url() + ";");
    }
  }

  private static void toMappedService(ConfigText out) {
    out.line("if ($rollcall_target = \"\") { " + NO_ROUTE + " }")
        .line("if ($rollcall_target = none) { " + NO_INSTANCE + " }")
        .line("proxy_pass $rollcall_target$rollcall_uri;");
  }

  private static String literal(String text) {
    return text.replaceAll("[.+]", "[$0]");
  }

  private static String problem(int status, String title, String detail) {
    return "return %d '{\"status\":%d,\"title\":\"%s\",\"detail\":\"%s\"}\\n';"
        .formatted(status, status, title, detail);
  }
}
