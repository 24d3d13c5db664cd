package dev.rollcall.controller.nginx;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.rollcall.core.routes.Auth;
import dev.rollcall.core.routes.HeaderName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Who may pass, in nginx.
 *
 * @param checks asked in this order
 * @param claimed the headers that any of the service's checks sets. An instance may trust them on
 *     every path, so a caller can send them on none.
 * @param fromPeer whether such a header is let through if a peer's own check has set it
 */
record Access(List<Auth> checks, List<HeaderName> claimed, boolean fromPeer) {
  static final Access OPEN = new Access(List.of(), List.of(), false);

  /** The caller sends these for the login service, which may also answer with new ones. */
  private static final Set<String> CREDENTIALS = Set.of("authorization", "cookie");

  /** Defines each claimed header's value as a peer vouches for it. */
  static void define(ConfigText out, List<Access> all) {
    all.stream()
        .filter(Access::fromPeer)
        .flatMap(each -> each.claimed.stream())
        .map(HeaderName::folded)
        .distinct()
        .forEach(
            name ->
                out.map(
                    "$http_rollcall_checked",
                    "$rollcall_checked_" + name,
                    Map.of("\"~(?:^|,)" + name + "(?:,|$)\"", "$http_" + name)));
  }

  /** The lines of the location that makes one of the checks. */
  void writeCheck(ConfigText out, int index, Port port) {
    out.line(port.mayAsk())
        .line(
            "if ($rollcall_may_ask = \"\") { rewrite ^ "
                + Refusal.REFUSED_AUTH.location()
                + " last; }")
        .line("satisfy all;")
        .line("auth_request " + question(index) + ";")
        .line("error_page 500 = " + Refusal.NO_LOGIN.location() + ";");
    Auth check = checks.get(index);
    out.line(
        "auth_request_set $rollcall_asked \"$rollcall_asked%s\";"
            .formatted(TrafficLog.tries(check.service())));
    Set<String> earlier = setBefore(index);
    check.responseHeaders().stream()
        .map(HeaderName::folded)
        .filter(name -> !earlier.contains(name))
        .forEach(
            name ->
                out.line(
                    "auth_request_set $rollcall_auth_" + name + " $upstream_http_" + name + ";"));
  }

  /** The headers for the instance, or for the peer that has it. */
  void writeHeaders(ConfigText out, String module, Port port, boolean toPeer) {
    if (toPeer || !claimed.isEmpty()) {
      out.line(port.inherited(module + "_set_header"));
      if (module.equals("proxy")) {
        out.line("proxy_set_header Upgrade $rollcall_upgrade;")
            .line("proxy_set_header Connection $rollcall_connection;");
      }
      writeClaimed(out, module, checks.size());
    }
    if (toPeer) {
      writeForPeer(out, module, "$rollcall_service", checks.size());
    }
  }

  void writeForPeer(ConfigText out, String module, String service, int checksDone) {
    Remote.headers(service, setBefore(checksDone))
        .forEach((name, value) -> writeHeader(out, module, name, value));
  }

  String question(int index) {
    return "ask-" + ConfigText.digest(toString()) + "-" + index;
  }

  void writeClaimed(ConfigText out, String module, int checksDone) {
    Set<String> set = setBefore(checksDone);
    for (HeaderName header : claimed) {
      if (set.contains(header.folded())) {
        writeHeader(out, module, header.text(), "$rollcall_auth_" + header.folded());
      } else if (!CREDENTIALS.contains(header.folded())) {
        writeHeader(
            out, module, header.text(), fromPeer ? "$rollcall_checked_" + header.folded() : "\"\"");
      }
    }
  }

  private Set<String> setBefore(int index) {
    return checks.subList(0, index).stream()
        .flatMap(check -> check.responseHeaders().stream())
        .map(HeaderName::folded)
        .collect(toSet());
  }

  /** Many servers read "_" in a name as "-", so the other spellings are dropped. */
  static void writeHeader(ConfigText out, String module, String name, String value) {
    List<List<String>> letters =
        name.chars()
            .mapToObj(
                each ->
                    each == '-' || each == '_'
                        ? List.of("-", "_")
                        : List.of(Character.toString(each)))
            .toList();
    Lists.cartesianProduct(letters).stream()
        .map(spelt -> String.join("", spelt))
        .forEach(
            spelt ->
                out.line(
                    module
                        + "_set_header "
                        + spelt
                        + " "
                        + (spelt.equals(name) ? value : "\"\"")
                        + ";"));
  }
}
