package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The operator's nginx lines and certificates. */
class OperatorFilesTest {
  private static final Path EXTRAS = Project.ROOT.resolve("system-tests/src/test/resources/extra");

  private final Stack stack = Stack.shared();
  private final Path folder = Project.folder("operator");
  private final String tlsAddress = "127.0.0.1:" + Project.freePort();
  @AutoClose private final Backend one = new Backend("one");

  @Test
  void filesCanLimitCallersAnswerPreflightsAndAskAboutEachRequest() {
    DisposableServer auth =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .handle(
                (request, response) ->
                    response
                        .status(request.requestHeaders().contains("Authorization") ? 200 : 401)
                        .header("X-User", "user-1")
                        .send())
            .bindNow();
    for (String file : List.of("http/rate-limit.conf", "server/cors.conf", "server/auth.conf")) {
      Project.write(
          folder.resolve(file),
          Project.read(EXTRAS.resolve(file))
              .replace("4180", String.valueOf(auth.port()))
              .replace("100r/s", "1r/m")
              .replace("=200", "=10"));
    }
    stack.api.register("guarded", one);
    try (Gateway gateway = withExtras()) {
      gateway.get("/guarded/").expect(401);
      assertThat(
              gateway
                  .get(
                      "/guarded/",
                      "Authorization",
                      "a",
                      "X-User",
                      "forged",
                      "X_User",
                      "forged",
                      "X_Forwarded_Host",
                      "forged")
                  .expect(200)
                  .body())
          .contains("\"x-user\":\"user-1\"", "\"x-forwarded-prefix\":\"/guarded\"")
          .doesNotContain("forged");
      assertThat(
              gateway
                  .send(
                      "OPTIONS",
                      "/guarded/",
                      "",
                      "Origin",
                      "https://app.example.com",
                      "Access-Control-Request-Method",
                      "PUT")
                  .expect(204)
                  .header("Access-Control-Allow-Origin"))
          .isEqualTo("https://app.example.com");
      eventually(() -> gateway.get("/guarded/").expect(429));
      assertThat(gateway.status().path("leftOut").asInt()).isZero();
    } finally {
      auth.disposeNow();
    }
  }

  @Test
  void theExamplesLoadAndHideNoHeaderOfTheGatewaysOwn() {
    stack.api.register("hardened", one);
    try (Gateway gateway =
        new Gateway(
                stack.upstreams, Map.of("GATEWAY_EXTRA_DIR", Project.ROOT + "/examples/gateway"))
            .caughtUpWith(stack)) {
      assertThat(gateway.get("/hardened/").expect(200).headers().map())
          .containsKeys("Strict-Transport-Security", "X-Request-Id");
    }
  }

  @Test
  void aFilesLimitOnTriesHoldsForADeleteAndItsOffBesideARoutesCookiePath() {
    Project.write(
        folder.resolve("server/own.conf"), "proxy_next_upstream_tries 1; proxy_cookie_path off;");
    List.of("a", "b").forEach(id -> stack.api.register("tried-once", id, one.port()));
    stack.enforce("tried-once", "{service: tried-once, rewriteRedirects: true}");

    try (Gateway gateway = withExtras()) {
      gateway.delete("/tried-once/crash").expect(502);

      assertThat(one.requests()).isOne();
    }
  }

  @Test
  void aRefusedFileWithNoGoodVersionClosesTheGatewayUntilItIsMended() {
    Path guard = Project.write(folder.resolve("server/access check.conf"), "auth_requets a;");
    Project.write(
        folder.resolve("http/own.conf"), "server { listen " + tlsAddress + "; return 200; }");
    stack.api.register("closed", one);
    try (Gateway gateway = withExtras()) {
      assertThat(gateway.process().log())
          .contains(
              "access check.conf is left out", "unknown directive \"auth_requets\" in line 1");
      assertClosed(gateway);
      assertThatThrownBy(() -> Load.once("http://" + tlsAddress)).hasMessageContaining("refused");

      Project.write(guard, "deny all;");
      eventually(() -> gateway.fresh("/closed/").expect(403));
      Load.once(gateway.adminUrl() + "/status").expect(200);

      Project.write(folder.resolve("server/renamed.conf"), "deny al;");
      assertThat(guard.toFile().delete()).isTrue();
      eventually(() -> assertClosed(gateway));
      assertThat(one.requests()).isZero();
    }
  }

  @Test
  void aFilesLastGoodVersionStaysAndHoldsUpNoRoute() {
    Project.write(folder.resolve("http/a-needs.conf"), "limit_conn callers 100;");
    Project.write(
        folder.resolve("http/b-gives.conf"), "limit_conn_zone $remote_addr zone=callers:1m;");
    Path mark =
        Project.write(
            folder.resolve("server/mark.conf"), "proxy_set_header X-Forwarded-Proto first;\r\n");
    try (Gateway gateway = withExtras()) {
      Project.write(mark, "proxy_set_header X-Forwarded-Proto");
      eventually(
          () ->
              assertThat(gateway.process().log())
                  .contains("mark.conf is left out, and its last good version stays"));
      stack.api.register("unhindered", one);
      eventually(
          () ->
              assertThat(gateway.fresh("/unhindered/").body())
                  .contains("\"x-forwarded-proto\":\"first\"", "x-forwarded-for"));
      assertThat(gateway.status().path("leftOut").asInt()).isOne();

      Project.write(mark, "proxy_set_header X-Mark second;");
      eventually(
          () -> assertThat(gateway.fresh("/unhindered/").body()).contains("\"x-mark\":\"second\""));
    }
  }

  @Test
  void aRouteThatClashesWithAFileGivesWayThereAlone() {
    Project.write(
        folder.resolve("server/clash.conf"),
        "location = /clashing { return 418; } location /clashing/ { return 418; }");
    stack.api.register("yielding", one);
    try (Gateway running = withExtras()) {
      stack.declare("clashing", "{service: yielding, paths: [/clashing, /beside]}");
      eventually(() -> running.fresh("/beside").expect(200));

      try (Gateway started = withExtras()) {
        for (Gateway gateway : List.of(running, started)) {
          gateway.fresh("/clashing").expect(418);
          gateway.fresh("/clashing/below").expect(418);
          gateway.fresh("/beside/below").expect(200);
          assertThat(gateway.status().path("leftOut").asInt()).isZero();
        }
      }
    }
  }

  @Test
  void aFileThatPassesNginxsTestButNotItsStartOrReloadCountsAsRefused() {
    Path limit =
        Project.write(
            folder.resolve("http/limit.conf"), "limit_req_zone $host zone=z:1m rate=9r/s;");
    Path port =
        Project.write(
            folder.resolve("http/port.conf"), "server { listen 127.0.0.1:" + one.port() + "; }");
    try (Gateway gateway = withExtras()) {
      assertThat(gateway.process().log()).contains("port.conf is left out", "is its port taken?");
      assertClosed(gateway);
      assertThat(port.toFile().delete()).isTrue();
      eventually(() -> gateway.fresh("/").expect(404));

      Project.write(limit, "limit_req_zone $remote_addr zone=z:1m rate=9r/s;");
      eventually(
          () ->
              assertThat(gateway.process().log())
                  .contains("limit.conf is left out, and its last good version stays: limit_req"));
      stack.api.register("unblocked", one);
      eventually(() -> gateway.fresh("/unblocked/").expect(200));
    }
  }

  @Test
  void eachHostGetsItsCertificateAndAPairIsLoadedOnceItMatches() {
    Path first = Certificates.make("first");
    Path second = Certificates.make("second", "ec -pkeyopt ec_paramgen_curve:P-256");
    Certificates.install(first, folder);
    Certificates.install(Certificates.make("wild"), folder.resolve("_.Example.test"));
    Certificates.install(second, folder.resolve("shop.test"));
    Project.write(folder.resolve("..data/tls.crt"), "skipped");
    Project.write(folder.resolve("broken.test/tls.crt"), "nonsense");
    try (Gateway gateway =
        new Gateway(
                stack.upstreams,
                Map.of("GATEWAY_TLS_DIR", folder.toString(), "GATEWAY_TLS_LISTEN", tlsAddress))
            .caughtUpWith(stack)) {
      assertThat(
              Stream.of("shop.test", "a.example.test", "other.test", "broken.test")
                  .map(this::certificateFor))
          .containsExactly("second", "wild", "first", "first");
      assertThat(gateway.process().log())
          .contains("broken.test is left out")
          .doesNotContain("..data");

      Certificates.install(second, folder, "tls.crt");
      eventually(() -> assertThat(gateway.status().path("leftOut").asInt()).isEqualTo(2));
      stack.api.register("renewing", one);
      eventually(() -> gateway.fresh("/renewing/").expect(200));
      assertThat(certificateFor("other.test")).isEqualTo("first");

      Certificates.install(second, folder, "tls.key");
      eventually(() -> assertThat(certificateFor("other.test")).isEqualTo("second"));
      gateway.fresh("/renewing/").expect(200);
      assertThat(
              Shell.run(
                  "curl",
                  "-sk",
                  "--noproxy",
                  "*",
                  "-w",
                  "%{http_version}",
                  "https://" + tlsAddress + "/renewing/"))
          .contains("\"instance\":\"one\"")
          .endsWith("2");
    }
  }

  @Test
  void withNoGoodCertificateThePlainPortStillServes() {
    Project.write(folder.resolve("tls.crt"), "nonsense");
    stack.api.register("plain", one);
    try (Gateway gateway =
        new Gateway(
                stack.upstreams,
                Map.of("GATEWAY_TLS_DIR", folder.toString(), "GATEWAY_TLS_LISTEN", tlsAddress))
            .caughtUpWith(stack)) {
      gateway.fresh("/plain/").expect(200);

      Certificates.install(Certificates.make("late"), folder);
      eventually(() -> assertThat(certificateFor("any.test")).isEqualTo("late"));
    }
  }

  @Test
  void headersHoldHoweverTheFilesAreWritten() {
    Path included =
        Project.write(folder.resolve("more/a b.inc"), "proxy_set_header X-Included gateway;");
    Project.write(folder.resolve("http/tenant.conf"), "proxy_set_header X-Tenant 'gateway; #1';");
    Project.write(
        folder.resolve("server/odd.conf"),
        """
        location = /note { return 200 "order #1 {
          proxy_set_header X-Plain x;"; }  # proxy_set_header X-Plain x;
        set $where ${host};
        proxy_set_header
          "X-Wrapped" gateway;
        include "%s";
        """
            .formatted(included.resolveSibling("a *.inc")));
    stack.api.register("headed", one);
    try (Gateway gateway = withExtras()) {
      String[] headers =
          Stream.concat(
                  Stream.of("X_Plain", "kept"),
                  Stream.of("X_Included", "X-Tenant", "X_Tenant", "X_Wrapped", "X-Forwarded-Host")
                      .flatMap(name -> Stream.of(name, "forged")))
              .toArray(String[]::new);

      assertThat(gateway.fresh("/headed/", headers).expect(200).body())
          .contains("\"x-tenant\":\"gateway; #1\"", "x-included", "x-wrapped", "kept")
          .doesNotContain("forged");
    }
  }

  @Test
  void aFileThatFailsLaterStaysAndCanBeMendedBesideAnotherFault() {
    Path included = Project.write(folder.resolve("more/guard.inc"), "deny all;");
    Path guard = Project.write(folder.resolve("server/guard.conf"), "include " + included + ";");
    Path other = Project.write(folder.resolve("http/other.conf"), "");
    stack.api.register("earlier", one);
    try (Gateway gateway = withExtras()) {
      Project.write(other, "nonsense;");
      eventually(() -> assertThat(gateway.status().path("leftOut").asInt()).isOne());
      assertThat(included.toFile().delete()).isTrue();
      stack.api.register("later", one);
      eventually(() -> assertThat(gateway.process().log()).contains("guard.inc\" failed"));
      gateway.fresh("/earlier/").expect(403);

      Project.write(guard, "allow all;");

      eventually(() -> gateway.fresh("/later/").expect(200));
    }
  }

  private static void assertClosed(Gateway gateway) {
    assertThat(gateway.fresh("/closed/").expect(503).body()).contains("extra file");
    Load.once(gateway.adminUrl() + "/status").expect(503);
  }

  private Gateway withExtras() {
    return new Gateway(stack.upstreams, Map.of("GATEWAY_EXTRA_DIR", folder.toString()))
        .caughtUpWith(stack);
  }

  private String certificateFor(String host) {
    return Shell.run("openssl", "s_client", "-connect", tlsAddress, "-servername", host)
        .replaceFirst("(?s).*subject=CN ?= ?(\\w+).*", "$1");
  }
}
