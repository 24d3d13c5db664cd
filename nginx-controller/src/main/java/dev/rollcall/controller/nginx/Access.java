package dev.rollcall.controller.nginx;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.rollcall.core.routes.Auth;
import dev.rollcall.core.routes.HeaderName;
import java.util.List;
import java.util.Set;

/**
 * Who may pass, in nginx.
 *
 * @param checks asked in this order
 * @param claimed the headers that any of the service's checks sets. An instance may trust them on
 *     every path, so a caller can send them on none.
 */
record Access(List<Auth> checks, List<HeaderName> claimed) {
  static final Access OPEN = new Access(List.of(), List.of());

  /** The caller sends these for the login service, which may also answer with new ones. */
  private static final Set<String> CREDENTIALS = Set.of("authorization", "cookie");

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

  /** The headers for the instance. */
  void writeHeaders(ConfigText out, String module, Port port) {
    if (!claimed.isEmpty()) {
      out.line(port.inherited(module + "_set_header"));
      if (module.equals("proxy")) {
        out.line("proxy_set_header Upgrade $rollcall_upgrade;")
            .line("proxy_set_header Connection $rollcall_connection;");
      }
      writeClaimed(out, module, checks.size());
    }
  }

  String question(int index) {
    return "ask-" + ConfigText.digest(toString()) + "-" + index;
  }

  /**
   * The body of the location that asks a login service. None of the operator's caches or error
   * pages may act there, since they could turn a no into a yes.
   */
  void writeQuestion(ConfigText out, int index, Destination login, Port port) {
    if (login.shares().isEmpty() || login.handling().grpc()) {
      out.line("return 503 \"-\";");
      return;
    }
    if (login.handling().verifiesTls()) {
      out.line(Handling.VERIFY_TLS);
    }
    Auth check = checks.get(index);
    out.lines(
        """
        set $rollcall_login %s;
        set $rollcall_login_target %s;
        client_max_body_size 0;
        error_page 418 /;
        proxy_intercept_errors off;
        proxy_cache off;
        proxy_ignore_headers X-Accel-Redirect;
        proxy_pass_request_body off;
        proxy_read_timeout %dms;
        proxy_next_upstream error timeout http_500 http_502 http_503 http_504;
        proxy_ssl_name $rollcall_login_name;
        %s
        proxy_set_header Upgrade "";
        proxy_set_header Connection "";
        proxy_set_header Content-Length "";
        """
            .formatted(
                check.service(),
                login.target(),
                login.handling().timeout().orElse(ofSeconds(5)).toMillis(),
                port.inherited("proxy_set_header")));
    for (String prefix : List.of("X-Original-", "X-Forwarded-")) {
      writeHeader(out, "proxy", prefix + "Method", "$request_method");
      writeHeader(out, "proxy", prefix + "Uri", "$request_uri");
    }
    writeClaimed(out, "proxy", index);
    out.line("proxy_pass \"${rollcall_login_target}" + check.path() + "\";");
  }

  private void writeClaimed(ConfigText out, String module, int checksDone) {
    Set<String> set = setBefore(checksDone);
    for (HeaderName header : claimed) {
      if (set.contains(header.folded())) {
        writeHeader(out, module, header.text(), "$rollcall_auth_" + header.folded());
      } else if (!CREDENTIALS.contains(header.folded())) {
        writeHeader(out, module, header.text(), "\"\"");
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
  private static void writeHeader(ConfigText out, String module, String name, String value) {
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
