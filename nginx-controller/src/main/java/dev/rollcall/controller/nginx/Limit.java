package dev.rollcall.controller.nginx;

import com.google.common.collect.ImmutableMap;
import dev.rollcall.core.routes.HeaderName;
import dev.rollcall.core.routes.RateLimit;
import java.util.List;
import java.util.Map;

/**
 * A rate limit in nginx. Its counts outlast reloads.
 *
 * @param scope what shares the counts: one route, or every way in to a service
 */
record Limit(String scope, RateLimit rule) {
  /** Defines the zones and their keys. */
  static void define(ConfigText out, List<Limit> limits) {
    if (limits.isEmpty()) {
      return;
    }
    out.map("$limit_req_status", "$rollcall_retry_after", Map.of("REJECTED", "1"));
    // Keys of up to 48 bytes all take one size of entry, so a full zone can always reuse one.
    limits.stream()
        .flatMap(limit -> limit.rule().header().stream())
        .map(HeaderName::folded)
        .distinct()
        .forEach(
            name ->
                out.map(
                    "$http_" + name,
                    "$rollcall_key_" + name,
                    ImmutableMap.of(
                        "\"\"", "$rollcall_caller",
                        "\"~^(?<rollcall_key1>.{16}).+(?<rollcall_key2>.{30})$\"",
                            "=$rollcall_key1$rollcall_key2",
                        "default", "=$http_" + name)));
    limits.forEach(
        limit ->
            out.line(
                "limit_req_zone %s zone=%s:4m rate=%dr/s;"
                    .formatted(limit.key(), limit.zone(), limit.rule().perSecond())));
  }

  void write(ConfigText out, Port port) {
    out.line(port.inherited("limit_req"))
        .line(
            "limit_req zone="
                + zone()
                + (rule.burst() == 0 ? "" : " burst=" + rule.burst())
                + " nodelay;")
        .line("limit_req_dry_run off;")
        .line("limit_req_status 429;")
        .line("limit_req_log_level info;");
  }

  private String key() {
    return rule.header().map(name -> "$rollcall_key_" + name.folded()).orElse("$rollcall_caller");
  }

  /** nginx refuses a reload in which a zone's key has changed. */
  private String zone() {
    return "rollcall_" + ConfigText.digest(scope + " " + key());
  }
}
