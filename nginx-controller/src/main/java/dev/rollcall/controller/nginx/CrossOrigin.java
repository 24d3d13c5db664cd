package dev.rollcall.controller.nginx;

import com.google.common.collect.Maps;
import dev.rollcall.core.routes.Cors;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * CORS in nginx. The server adds the headers, so that pages can also read the gateway's own errors.
 * {@code $rollcall_cors} is empty for a way in with no rule, and else says what the origin may do.
 */
record CrossOrigin(Map<String, Cors> byWay) {
  private static final String ALLOWED = "$rollcall_allowed_origin";

  void define(ConfigText out) {
    if (byWay.isEmpty()) {
      return;
    }
    byWay.values().stream().distinct().forEach(rule -> defineVerdict(out, rule));
    out.map(
        "$rollcall_way", "$rollcall_way_cors", Maps.transformValues(byWay, CrossOrigin::verdict));
    out.lines(
        """
        map "" $rollcall_cors { default ""; }
        map $rollcall_cors %s { any *; listed $http_origin; trusted $http_origin; }
        map $rollcall_cors $rollcall_credentials { trusted true; }
        map $rollcall_cors $rollcall_exposed { "" ""; other ""; default "X-Request-Id, Retry-After"; }
        map $rollcall_cors $rollcall_vary { "" ""; default Origin; }
        map "$request_method $http_access_control_request_method" $rollcall_is_preflight { "~^OPTIONS ." $rollcall_preflight_next; }
        map $rollcall_cors $rollcall_preflight_next { other %s; default preflight; }
        map $rollcall_cors $rollcall_preflight { "" ""; default $rollcall_is_preflight; }
        """
            .formatted(ALLOWED, Refusal.OTHER_ORIGIN.location()));
  }

  /** For once the way is known. A preflight has no credentials, so it comes before any auth. */
  String routing() {
    return byWay.isEmpty()
        ? ""
        : """
        set $rollcall_cors $rollcall_way_cors;
        if ($rollcall_preflight) { rewrite ^ $rollcall_preflight last; }
        """;
  }

  void writeInServer(ConfigText out) {
    if (byWay.isEmpty()) {
      return;
    }
    String common =
        """
        add_header Access-Control-Allow-Origin %s always;
        add_header Access-Control-Allow-Credentials $rollcall_credentials always;
        add_header Vary $rollcall_vary always;
        """
            .formatted(ALLOWED);
    out.lines(common).line("add_header Access-Control-Expose-Headers $rollcall_exposed always;");
    out.block(
        "location = preflight",
        () ->
            out.lines(common)
                .lines(
                    """
                    add_header Access-Control-Allow-Methods $http_access_control_request_method;
                    add_header Access-Control-Allow-Headers $http_access_control_request_headers;
                    add_header Access-Control-Max-Age 600;
                    add_header X-Request-Id $rollcall_request_id;
                    return 204;
                    """));
  }

  /** An instance's own headers would widen the rule, or double it, which browsers refuse. */
  static void writeInLocation(ConfigText out, Port port) {
    out.line(port.inherited("proxy_hide_header"))
        .line("proxy_hide_header Access-Control-Allow-Origin;")
        .line("proxy_hide_header Access-Control-Allow-Credentials;");
  }

  private static void defineVerdict(ConfigText out, Cors rule) {
    Map<String, String> verdicts = new LinkedHashMap<>();
    verdicts.put("default", rule.origins().contains(Cors.ANY) ? "any" : "other");
    rule.origins().stream()
        .filter(origin -> !origin.equals(Cors.ANY))
        .forEach(
            origin ->
                verdicts.put(
                    "\"~*^"
                        + ConfigText.literal(origin).replace(ConfigText.literal("*"), "[\\w.-]+")
                        + "$\"",
                    rule.credentials() ? "trusted" : "listed"));
    out.map("$http_origin", verdict(rule), verdicts);
  }

  private static String verdict(Cors rule) {
    return "$rollcall_cors_" + ConfigText.digest(rule.toString());
  }
}
