package dev.rollcall.controller.nginx;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.rollcall.core.routes.Retry;
import java.time.Duration;
import java.util.Optional;

/** The lines by which a location passes on a request that it has admitted. */
record Passing(Handling handling, Port port) {
  private static final Duration RETRY_WINDOW = ofSeconds(10);

  /** Takes the line that limits the tries, if there is one. */
  void toInstance(ConfigText out, Optional<String> tries) {
    writeRetries(out, tries);
    if (handling.verifiesTls()) {
      out.line(Handling.VERIFY_TLS);
    }
    handling.access().writeHeaders(out, handling.module(), port, false);
    pass(out, "$rollcall_target", "$rollcall_new_cookie");
  }

  /** The peer's gateway balances and retries, by its own defaults. */
  void toPeer(ConfigText out) {
    Remote.writeConnection(out, handling.module());
    // A peer answers 503 from when its last instance leaves until this site has heard of that.
    out.line(handling.module() + "_next_upstream error timeout http_503;");
    handling.access().writeHeaders(out, handling.module(), port, true);
    pass(out, "$rollcall_site", "\"\"");
  }

  /** nginx treats both kinds of timeout alike, so the time for all tries tells them apart. */
  private void writeRetries(ConfigText out, Optional<String> tries) {
    String module = handling.module();
    Retry retry = handling.retry();
    if (retry.onTimeout() || handling.timeout().isPresent()) {
      long window =
          retry.onTimeout()
              ? 0
              : Math.min(handling.timeout().orElseThrow().toMillis(), RETRY_WINDOW.toMillis());
      out.line(module + "_next_upstream_timeout " + window + "ms;");
    }
    tries.ifPresent(out::line);
    if (!retry.statuses().isEmpty()) {
      out.line(
          retry.statuses().stream()
              .map(status -> " http_" + status)
              .collect(joining("", module + "_next_upstream error timeout", ";")));
    }
  }

  private void pass(ConfigText out, String target, String cookie) {
    String module = handling.module();
    handling
        .timeout()
        .ifPresent(
            time ->
                out.line(module + "_read_timeout " + time.toMillis() + "ms;")
                    .line(module + "_send_timeout " + time.toMillis() + "ms;"));
    if (handling.sticky()) {
      out.line("set $rollcall_set_cookie " + cookie + ";");
    }
    if (handling.grpc()) {
      out.line("rewrite ^ $rollcall_uri break;").line("grpc_pass " + target + ";");
      return;
    }
    if (handling.cors()) {
      CrossOrigin.writeInLocation(out, port);
    }
    if (handling.rewriteRedirects()) {
      // A cookie for / already covers the prefix.
      out.line("proxy_redirect $upstream_http_location $rollcall_location;")
          .line("absolute_redirect off;")
          .line(port.inherited("proxy_cookie_path"))
          .line(
              "proxy_cookie_path \"~^(?<rollcall_cookie_path>/.+)\""
                  + " $rollcall_prefixed_cookie_path;");
    }
    // An operator's access check may read $uri.
    out.line("rewrite ^ $rollcall_path break;").line("proxy_pass " + target + "$rollcall_uri;");
  }
}
