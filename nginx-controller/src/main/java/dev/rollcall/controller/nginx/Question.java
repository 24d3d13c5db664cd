package dev.rollcall.controller.nginx;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.routes.Auth;
import java.util.List;
import java.util.Optional;

/**
 * The locations that ask a login service about a request. None of the operator's caches or error
 * pages may act there, since they could turn a no into a yes.
 *
 * @param index of the check
 */
record Question(Access access, int index, Destination login, Port port) {
  void write(ConfigText out, Runnable preamble) {
    String name = access.question(index);
    Optional<Remote> remote = login.remote().filter(any -> port != Port.PEER);
    if (login.handling().grpc() || (login.shares().isEmpty() && remote.isEmpty())) {
      out.block("location = " + name, () -> out.line("return 503 \"-\";"));
    } else if (login.shares().isEmpty()) {
      out.block("location = " + name, () -> askPeer(out, remote.orElseThrow()));
    } else {
      out.block(
          "location = " + name,
          () -> {
            preamble.run();
            remote.ifPresent(any -> out.line("error_page 502 504 = @" + name + ";"));
            askInstance(out);
          });
      remote.ifPresent(found -> out.block("location @" + name, () -> askPeer(out, found)));
    }
  }

  private void askInstance(ConfigText out) {
    if (login.handling().verifiesTls()) {
      out.line(Handling.VERIFY_TLS);
    }
    out.line("proxy_cache off;").line("proxy_ssl_name $rollcall_login_name;");
    ask(out, login.target());
  }

  private void askPeer(ConfigText out, Remote remote) {
    Remote.writeConnection(out, "proxy");
    access.writeForPeer(out, "proxy", check().service(), index);
    ask(out, remote.url());
  }

  private void ask(ConfigText out, String target) {
    out.lines(
        """
        set $rollcall_login %s;
        set $rollcall_login_target %s;
        client_max_body_size 0;
        error_page 418 /;
        proxy_intercept_errors off;
        proxy_ignore_headers X-Accel-Redirect;
        proxy_pass_request_body off;
        proxy_read_timeout %dms;
        proxy_next_upstream error timeout http_500 http_502 http_503 http_504;
        %s
        proxy_set_header Upgrade "";
        proxy_set_header Connection "";
        proxy_set_header Content-Length "";
        """
            .formatted(
                check().service(),
                target,
                login.handling().timeout().orElse(ofSeconds(5)).toMillis(),
                port.inherited("proxy_set_header")));
    for (String prefix : List.of("X-Original-", "X-Forwarded-")) {
      Access.writeHeader(out, "proxy", prefix + "Method", "$request_method");
      Access.writeHeader(out, "proxy", prefix + "Uri", "$request_uri");
    }
    access.writeClaimed(out, "proxy", index);
    out.line("proxy_pass \"${rollcall_login_target}" + check().path() + "\";");
  }

  private Auth check() {
    return access.checks().get(index);
  }
}
