package dev.rollcall.controller.nginx;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How a location passes requests on, wherever to. Ways in with equal handling share a location.
 *
 * @param sticky whether it gives callers the cookie that {@link Upstream} balances by
 */
record Handling(
    boolean grpc,
    Optional<Duration> timeout,
    Optional<Long> maxBodyBytes,
    boolean rewriteRedirects,
    boolean verifiesTls,
    Retry retry,
    boolean sticky,
    boolean cors,
    Optional<Limit> limit,
    Access access) {
  static final Handling PLAIN = of(Policy.NONE, Optional.empty(), "", Access.OPEN);

  /** A pattern may match nothing, and a gateway of release 0.2.0 lacks the file. */
  static final String VERIFY_TLS = "include verify-tls*.conf;";

  private static final Duration RETRY_WINDOW = ofSeconds(10);
  private static final String FEW_TRIES = "-few";

  /** Takes the scope of the policy's {@link Limit}. */
  static Handling of(Policy policy, Optional<Service> service, String scope, Access access) {
    return new Handling(
        service.filter(found -> found.protocol() == Protocol.GRPC).isPresent(),
        policy.timeout(),
        policy.maxBodyBytes(),
        policy.rewriteRedirects().orElse(false),
        policy.verifiesTls() && service.filter(found -> found.scheme() == Scheme.HTTPS).isPresent(),
        policy.retry().orElse(Retry.USUAL),
        policy.balance().equals(Optional.of(Policy.Balance.COOKIE)),
        policy.cors().isPresent(),
        policy.rateLimit().map(rule -> new Limit(scope, rule)),
        access);
  }

  /** Defines the variables that these need. */
  static void define(ConfigText out, List<Handling> all) {
    out.map(
        "$request_method",
        "$rollcall_tries",
        ImmutableMap.of("PUT", FEW_TRIES, "DELETE", FEW_TRIES));
    Limit.define(out, all.stream().flatMap(each -> each.limit().stream()).distinct().toList());
    if (all.stream().anyMatch(each -> each.rewriteRedirects() && !each.grpc())) {
      out.line(
          """
          map "$rollcall_prefix $rollcall_cookie_path" $rollcall_prefixed_cookie_path { volatile; "~^(\\S+) \\1(?:/|$)" $rollcall_cookie_path; default $rollcall_prefix$rollcall_cookie_path; }\
          """);
    }
  }

  /** Adds the headers that the locations cannot, since one there would hide the operator's. */
  static void writeInServer(ConfigText out, List<Handling> all) {
    if (all.stream().anyMatch(Handling::sticky)) {
      out.line("add_header Set-Cookie $rollcall_set_cookie always;");
    }
    if (all.stream().anyMatch(each -> each.limit().isPresent())) {
      out.line("add_header Retry-After $rollcall_retry_after always;");
    }
  }

  /** The location for a request, which may hold a variable. */
  String next() {
    return name() + (goesByMethod() ? "$rollcall_tries" : "");
  }

  /** Writes its locations, each of which begins with the given lines. */
  void write(ConfigText out, Port port, Runnable preamble) {
    write(
        out,
        port,
        preamble,
        name(),
        retry.tries().map(count -> module() + "_next_upstream_tries " + count + ";"));
    if (goesByMethod()) {
      write(out, port, preamble, name() + FEW_TRIES, Optional.of(port.fewTries()));
    }
  }

  /** nginx's limit on tries takes no variable, so PUT and DELETE have a location of their own. */
  private boolean goesByMethod() {
    return !grpc && retry.tries().isEmpty();
  }

  /** The base configuration tells the protocol by how this begins. */
  private String name() {
    return (grpc ? "grpc" : "http") + (equals(PLAIN) ? "" : "-" + ConfigText.digest(toString()));
  }

  /** A location makes one check, so a second takes another. */
  private void write(
      ConfigText out, Port port, Runnable preamble, String name, Optional<String> tries) {
    int last = Math.max(0, access.checks().size() - 1);
    for (int step = 0; step <= last; step++) {
      int index = step;
      out.block(
          "location " + (index == 0 ? "= " + name : "@" + name + "-" + index),
          () -> {
            preamble.run();
            writeAdmission(out, port, index);
            if (index < last) {
              out.line("root /dev/null;")
                  .line("try_files /none @" + name + "-" + (index + 1) + ";");
            } else {
              writeTries(out, tries);
              writePassing(out, port);
            }
          });
    }
  }

  private void writeAdmission(ConfigText out, Port port, int index) {
    if (grpc) {
      // To nginx a whole stream is one body, which may be endless and quiet.
      out.line("client_max_body_size " + maxBodyBytes.orElse(0L) + ";")
          .line("client_body_timeout 24h;")
          .line("error_page 502 504 = " + Refusal.UNREACHABLE + ";")
          .line("error_page 429 = " + Refusal.LIMITED + ";");
    } else {
      maxBodyBytes.ifPresent(bytes -> out.line("client_max_body_size " + bytes + ";"));
    }
    limit.ifPresent(found -> found.write(out, port));
    if (!access.checks().isEmpty()) {
      access.writeCheck(out, index, port);
      if (!grpc) {
        out.line(port.inherited("error_page"));
      }
    }
  }

  /** nginx treats both kinds of timeout alike, so the time for all tries tells them apart. */
  private void writeTries(ConfigText out, Optional<String> tries) {
    String module = module();
    timeout.ifPresent(
        time ->
            out.line(module + "_read_timeout " + time.toMillis() + "ms;")
                .line(module + "_send_timeout " + time.toMillis() + "ms;"));
    if (retry.onTimeout() || timeout.isPresent()) {
      long window =
          retry.onTimeout()
              ? 0
              : Math.min(timeout.orElseThrow().toMillis(), RETRY_WINDOW.toMillis());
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

  private void writePassing(ConfigText out, Port port) {
    if (verifiesTls) {
      out.line(VERIFY_TLS);
    }
    access.writeHeaders(out, module(), port);
    if (sticky) {
      out.line("set $rollcall_set_cookie $rollcall_new_cookie;");
    }
    if (grpc) {
      out.line("rewrite ^ $rollcall_uri break;").line("grpc_pass $rollcall_target;");
      return;
    }
    if (cors) {
      CrossOrigin.writeInLocation(out, port);
    }
    if (rewriteRedirects) {
      // A cookie for / already covers the prefix.
      out.line("proxy_redirect $upstream_http_location $rollcall_location;")
          .line("absolute_redirect off;")
          .line(port.inherited("proxy_cookie_path"))
          .line(
              "proxy_cookie_path \"~^(?<rollcall_cookie_path>/.+)\""
                  + " $rollcall_prefixed_cookie_path;");
    }
    // An operator's access check may read $uri.
    out.line("rewrite ^ $rollcall_path break;").line("proxy_pass $rollcall_target$rollcall_uri;");
  }

  private String module() {
    return grpc ? "grpc" : "proxy";
  }
}
