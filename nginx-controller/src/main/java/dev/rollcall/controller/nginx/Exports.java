package dev.rollcall.controller.nginx;

import com.google.common.collect.Lists;
import dev.rollcall.core.catalog.Protocol;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the peers' port has of its own. A request names its service in a header. One with no such
 * header gets the list of the services that can be served.
 */
record Exports(String site, Map<String, Protocol> services) {
  /** Begins the keys of the ways in by this port. */
  static final String WAY = "+";

  static final String ROUTING =
      """
      if ($http_rollcall_service = "") { rewrite ^ exports last; }
      set $rollcall_service $http_rollcall_service;
      set $rollcall_prefix $http_x_forwarded_prefix;
      set $rollcall_uri $request_uri;
      set $rollcall_way +$rollcall_service;\
      """;

  /** nginx refuses a text of over 4 KB. */
  private static final int SERVICES_A_LINE = 40;

  /** The key in a map of ways for every service that a pattern covers. */
  static String keyOf(String pattern) {
    return pattern.endsWith("*")
        ? "\"~*^[+]" + ConfigText.literal(pattern.substring(0, pattern.length() - 1)) + "\""
        : WAY + pattern;
  }

  void writeList(ConfigText out) {
    List<String> entries =
        new TreeMap<>(services)
            .entrySet().stream()
                .map(each -> "\"%s\":\"%s\"".formatted(each.getKey(), each.getValue()))
                .toList();
    out.block(
        "location = exports",
        () -> {
          out.line("access_log off;")
              .line("default_type application/json;")
              .line("set $rollcall_list '';");
          String comma = "";
          for (List<String> part : Lists.partition(entries, SERVICES_A_LINE)) {
            out.line(
                "set $rollcall_list '${rollcall_list}" + comma + String.join(",", part) + "';");
            comma = ",";
          }
          out.line("return 200 '{\"site\":\"" + site + "\",\"services\":{$rollcall_list}}\\n';");
        });
  }
}
