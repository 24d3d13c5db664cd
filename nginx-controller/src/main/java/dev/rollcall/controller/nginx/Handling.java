package dev.rollcall.controller.nginx;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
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
 * @param failsOver whether a peer stands in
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
    boolean failsOver,
    Optional<Limit> limit,
    Access access) {
  static final Handling PLAIN =
      of(Policy.NONE, new Service("", List.of()), Optional.empty(), "", Access.OPEN);

  /** A pattern may match nothing, and a gateway of release 0.2.0 lacks the file. */
  static final String VERIFY_TLS = "include verify-tls*.conf;";

  private static final String FEW_TRIES = "-few";
  private static final String SAFE = "-get";

  /** Takes the scope of the policy's {@link Limit}. */
  static Handling of(
      Policy policy, Service service, Optional<Remote> remote, String scope, Access access) {
    return new Handling(
        remote.map(Remote::protocol).orElse(service.protocol()) == Protocol.GRPC,
        policy.timeout(),
        policy.maxBodyBytes(),
        policy.rewriteRedirects().orElse(false),
        policy.verifiesTls() && service.scheme() == Scheme.HTTPS,
        policy.retry().orElse(Retry.USUAL),
        policy.balance().equals(Optional.of(Policy.Balance.COOKIE)),
        policy.cors().isPresent(),
        remote.isPresent(),
        policy.rateLimit().map(rule -> new Limit(scope, rule)),
        access);
  }

  /** Defines the variables that these need. */
  static void define(ConfigText out, List<Handling> all) {
    out.map(
        "$request_method",
        "$rollcall_tries",
        ImmutableMap.of("PUT", FEW_TRIES, "DELETE", FEW_TRIES));
    if (all.stream().anyMatch(Handling::passesTwice)) {
      // A second pass would send only what is left of a body.
      out.map(
          "$request_method$content_length$http_transfer_encoding",
          "$rollcall_safe",
          ImmutableMap.of("GET", SAFE, "GET0", SAFE, "HEAD", SAFE, "HEAD0", SAFE));
    }
    Access.define(out, Lists.transform(all, Handling::access));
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
    return name()
        + (goesByMethod() ? "$rollcall_tries" : "")
        + (passesTwice() ? "$rollcall_safe" : "");
  }

  /** The location for a request that has no instance here. */
  String elsewhere() {
    return name() + "-peer";
  }

  /** Writes its locations, each of which begins with the given lines. */
  void write(ConfigText out, Port port, Runnable preamble) {
    Optional<String> tries =
        retry.tries().map(count -> module() + "_next_upstream_tries " + count + ";");
    write(out, port, preamble, name(), () -> new Passing(this, port).toInstance(out, tries));
    if (goesByMethod()) {
      write(
          out,
          port,
          preamble,
          name() + FEW_TRIES,
          () -> new Passing(this, port).toInstance(out, Optional.of(port.fewTries())));
    }
    if (failsOver) {
      write(out, port, () -> {}, elsewhere(), () -> new Passing(this, port).toPeer(out));
    }
    if (passesTwice()) {
      writeTwoPasses(out, port, preamble, tries);
    }
  }

  /** The first error page for a status holds, so this one comes before the inherited ones. */
  private void writeTwoPasses(
      ConfigText out, Port port, Runnable preamble, Optional<String> tries) {
    write(
        out,
        port,
        () -> {
          preamble.run();
          out.line("error_page 502 504 = @" + elsewhere() + ";").line("recursive_error_pages on;");
          if (access.checks().isEmpty()) {
            out.line(port.inherited("error_page"));
          }
        },
        name() + SAFE,
        () -> new Passing(this, port).toInstance(out, tries));
    out.block(
        "location @" + elsewhere(),
        () -> {
          // Only a request that has been tried has passed its checks.
          out.line("if ($upstream_addr = \"\") { return 502; }");
          new Passing(this, port).toPeer(out);
        });
  }

  private boolean passesTwice() {
    return failsOver && !grpc;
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
  private void write(ConfigText out, Port port, Runnable preamble, String name, Runnable passing) {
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
              passing.run();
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

  String module() {
    return grpc ? "grpc" : "proxy";
  }
}
