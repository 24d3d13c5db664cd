package dev.rollcall.controller.nginx;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Policy;
import java.time.Duration;
import java.util.Optional;

/**
 * How a location passes requests on, wherever to. Services with equal handling share a location.
 */
record Handling(
    boolean grpc,
    Optional<Duration> timeout,
    Optional<Long> maxBodyBytes,
    boolean rewriteRedirects,
    boolean verifiesTls) {
  static final Handling PLAIN =
      new Handling(false, Optional.empty(), Optional.empty(), false, false);

  private static final Duration RETRY_WINDOW = ofSeconds(10);

  static Handling of(Policy policy, Optional<Service> service) {
    return new Handling(
        service.filter(found -> found.protocol() == Protocol.GRPC).isPresent(),
        policy.timeout(),
        policy.maxBodyBytes(),
        policy.rewriteRedirects().orElse(false),
        policy.verifiesTls()
            && service.filter(found -> found.scheme() == Scheme.HTTPS).isPresent());
  }

  /** The same for equal handling, and safe in an nginx file. */
  String name() {
    return (grpc ? "grpc" : "http")
        + timeout.map(time -> "-" + time.toMillis() + "ms").orElse("")
        + maxBodyBytes.map(bytes -> "-" + bytes + "b").orElse("")
        + (rewriteRedirects ? "-redirects" : "")
        + (verifiesTls ? "-verified" : "");
  }

  /** Writes the body of its location. */
  void write(ConfigText out) {
    String module = grpc ? "grpc" : "proxy";
    timeout
        .map(Duration::toMillis)
        .ifPresent(
            millis ->
                out.line(module + "_read_timeout " + millis + "ms;")
                    .line(module + "_send_timeout " + millis + "ms;")
                    .line(
                        module
                            + "_next_upstream_timeout "
                            + Math.min(millis, RETRY_WINDOW.toMillis())
                            + "ms;"));
    if (verifiesTls) {
      // A pattern may match nothing, and a gateway of release 0.2.0 lacks the file.
      out.line("include verify-tls*.conf;");
    }
    if (grpc) {
      writeGrpc(out);
      return;
    }
    maxBodyBytes.ifPresent(bytes -> out.line("client_max_body_size " + bytes + ";"));
    if (rewriteRedirects) {
      out.line("proxy_redirect $upstream_http_location $rollcall_location;")
          .line("absolute_redirect off;");
    }
    // An operator's access check may read $uri.
    out.line("rewrite ^ $rollcall_path break;").line("proxy_pass $rollcall_target$rollcall_uri;");
  }

  /** To nginx a whole stream is one body, which may be endless and quiet. */
  private void writeGrpc(ConfigText out) {
    out.line("client_max_body_size " + maxBodyBytes.orElse(0L) + ";")
        .line("client_body_timeout 24h;")
        .line("error_page 502 504 = " + Refusal.UNREACHABLE + ";")
        .line("rewrite ^ $rollcall_uri break;")
        .line("grpc_pass $rollcall_target;");
  }
}
