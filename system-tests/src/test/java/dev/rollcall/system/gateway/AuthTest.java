package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Login;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Steady;
import dev.rollcall.system.rig.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Routes that ask a login service about each request. */
class AuthTest {
  private static final String[] ALICE = {"Authorization", "alice"};

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final Gateway gateway = stack.gateway;

  @AutoClose private final Backend one = new Backend("one");
  @AutoClose private final Login login = new Login();

  @Test
  void theLoginServiceDecidesOnEveryWayInAndAloneSetsItsHeaders() {
    guard("vault");
    stack.enforce("vault-api", "{service: vault, paths: [/api/vault], timeout: 9s}");

    for (List<String> way :
        List.of(
            List.of("/vault/", "any"),
            List.of("/", "vault.localhost"),
            List.of("/api/vault", "any"))) {
      Http.Reply refused =
          gateway.get(way.get(0), "Host", way.get(1), "X-User", "forged").expect(401);
      assertThat(refused.header("WWW-Authenticate")).isEqualTo("Bearer");
      assertThat(refused.json().path("cause").asString()).isEqualTo("unauthorized");
    }
    gateway.get("/vault/", "Authorization", "mallory").expect(403);
    assertClosed(gateway.get("/vault/", "Authorization", "elsewhere"), "no-login");

    assertThat(
            gateway
                .send(
                    "PUT",
                    "/vault/a?b",
                    "body",
                    "Authorization",
                    "alice",
                    "X-User",
                    "forged",
                    "X_User",
                    "forged",
                    "X_Forwarded_Host",
                    "forged",
                    "X_Original_Uri",
                    "/public")
                .expect(200)
                .body())
        .contains(
            "\"x-user\":\"alice\"", "\"content-length\":\"4\"", "\"x-forwarded-prefix\":\"/vault\"")
        .doesNotContain("forged", "x-role");
    assertThat(login.asked())
        .containsAllEntriesOf(
            Map.of(
                "path",
                "/check",
                "x-original-uri",
                "/vault/a?b",
                "x-original-method",
                "PUT",
                "x-forwarded-for",
                "127.0.0.1"))
        .doesNotContainKeys("content-length", "x-user", "x_user", "x_original_uri");
    assertThat(
            gateway
                .get("/vault/", "Authorization", "nameless", "X-User", "forged")
                .expect(200)
                .body())
        .doesNotContain("x-user");
  }

  @Test
  void nothingPassesWhileTheLoginServiceIsDownDrainedOrMisspelt() {
    guard("strongbox");
    gateway.get("/strongbox/", ALICE).expect(200);
    int passed = one.requests();

    api.register("strongbox-login", "a", Project.freePort());
    api.settle();
    assertClosed(gateway.get("/strongbox/", ALICE), "no-login", passed);

    api.register("strongbox-login", "a", login.port());
    api.put(
            Api.path("strongbox-login", "a") + "/override?wait=50s",
            "{\"status\": \"OUT_OF_SERVICE\"}")
        .expect(200);
    assertClosed(gateway.get("/strongbox/", ALICE), "no-login", passed);

    stack.enforce("strongbox", "{service: strongbox, auth: {service: lgoin, path: /check}}");
    assertClosed(gateway.get("/strongbox/", ALICE), "no-login", passed);
    assertClosed(
        gateway.get("/strongbox/", "Content-Type", "application/grpc"), "no-login", passed);
  }

  @Test
  void aSickLoginInstanceFailsNoRequestAndIsEjected() {
    try (Backend sick = new Backend("sick");
        Backend lenient = new Backend("lenient")) {
      sick.answerWith(503);
      api.register("gatehouse", sick);
      api.register("gatehouse", lenient);
      api.register("keep", one);
      stack.enforce("keep", "{service: keep, auth: {service: gatehouse, path: /}}");

      try (Steady load = new Steady(50, gateway.url() + "/keep/")) {
        eventually(() -> assertThat(api.ids("gatehouse")).containsExactly("lenient"));
        assertThat(load.failures()).isZero();
      }
    }
  }

  @Test
  void aRoutesOwnAuthComesAfterThatOfTheDefaultsAndNotInItsPlace() {
    guard("court");
    try (Backend judge = new Backend("judge")) {
      api.register("judge", judge);
      stack.enforce(
          "court-admin",
          "{service: court, paths: [/court-admin], auth: {service: judge, path: /may,"
              + " responseHeaders: X-User}}");

      gateway.get("/court-admin").expect(401);
      assertThat(judge.requests()).isZero();
      assertThat(gateway.send("POST", "/court-admin/a%2Fb?c", "body", ALICE).expect(200).body())
          .contains("\"x-user\":\"alice\"", "/court-admin/a%2Fb?c", "\"content-length\":\"4\"");
      judge.answerWith(403);
      gateway.get("/court-admin", ALICE).expect(403);
      gateway.get("/court/", ALICE).expect(200);
    }
  }

  @Test
  void aWayInWithNoAuthCannotBringTheHeadersOfOneThatHasIt() {
    api.register("half-open", one);
    api.register("half-open-login", "a", login.port());
    stack.enforce(
        "half-open",
        "{service: half-open, paths: [/half-open-admin], auth: {service: half-open-login, path:"
            + " /check, responseHeaders: [X-User, Authorization]}}");

    assertThat(
            gateway
                .get("/half-open/", "X-User", "forged", "Authorization", "own")
                .expect(200)
                .body())
        .contains("\"authorization\":\"own\"")
        .doesNotContain("forged");
    assertThat(gateway.get("/half-open-admin", ALICE).expect(200).body())
        .contains("\"x-user\":\"alice\"")
        .doesNotContain("authorization");
    assertThat(stack.controller.process().log())
        .contains("Callers that use the name half-open bypass its auth");
  }

  @Test
  void aRouteThatNamesAuthAndHasNeverBeenValidClosesItsService() {
    api.register("ajar", one);
    api.register("ajar-login", "a", login.port());

    stack.declare("ajar", "{service: ajar, auth: {service: ajar-login, paht: /check}}");
    eventually(
        () ->
            assertThat(api.traffic("ajar").path("closed").asString())
                .contains("the route ajar names auth"));
    api.settle();
    assertClosed(gateway.get("/ajar/", ALICE), "invalid-auth");

    stack.enforce("ajar", "{service: ajar, auth: {service: ajar-login, path: /check}}");
    gateway.get("/ajar/", ALICE).expect(200);
    stack.declare("ajar", "{service: ajar, auth: {service: ajar-login, path: 'a b'}}");
    eventually(() -> assertThat(stack.controller.process().log()).contains("auth.path must be"));
    api.settle();
    gateway.get("/ajar/", ALICE).expect(200);
    gateway.get("/ajar/").expect(401);
    // Other tests count the shared controller's faulty routes.
    stack.enforce("ajar", "{service: ajar}");
  }

  @Test
  void anUpgradeIsCheckedAndThenPassedOn() throws IOException {
    guard("chat");
    String upgrade =
        """
        GET /chat/socket HTTP/1.1
        Host: a
        Connection: Upgrade
        Upgrade: websocket
        Sec-WebSocket-Version: 13
        Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==
        Authorization: alice

        """;

    try (Wire caller = new Wire("127.0.0.1", gateway.url())) {
      assertThat(caller.send(upgrade).readThrough("\r\n")).startsWith("HTTP/1.1 101");
    }
    assertThat(login.asked()).doesNotContainKey("upgrade");
  }

  @Test
  void itIsRefusedBesideAnOperatorsAuthRequest() {
    guard("doubly");
    api.register("singly", one);

    try (Gateway own = withExtra("server", "auth_request yes; location = yes { return 204; }")) {
      assertClosed(own.get("/doubly/", ALICE), "refused-auth");
      own.markWorkersAsRetired();
      assertClosed(own.get("/doubly/", ALICE), "refused-auth");
      own.get("/singly/").expect(200);
      assertThat(own.status().path("checksAccess").asBoolean()).isTrue();
    }
  }

  @Test
  void itIsRefusedAlsoBesideOneThatAnIncludedFileGainsLater() {
    guard("belated");
    Path included =
        Project.write(Project.folder("included").resolve("1-check.inc"), "add_header Mark a\\;b;");

    try (Gateway own =
        withExtra("http", "include " + included.resolveSibling("[0-9]*.inc") + ";")) {
      assertThat(own.get("/belated/", ALICE).expect(200).header("Mark")).isEqualTo("a\\;b");

      Project.write(included, "auth_request /nowhere;");
      api.register("belated", "another", one.port());

      eventually(() -> assertThat(own.fresh("/belated/", ALICE).body()).contains("refused-auth"));
    }
  }

  @Test
  void noLineOfTheOperatorsOpensItOrIsLostAndARelayedRequestFaresTheSame() {
    api.register("layered", one);
    api.register("layered-login", "a", login.port());
    stack.enforce(
        "layered",
        "{service: layered, auth: {service: layered-login, path: /check, responseHeaders: X-User},"
            + " balance: Cookie, cors: {origins: '*'}, rateLimit: {perSecond: 1, burst: 5, header:"
            + " Key}}");

    try (Gateway own =
        withExtra(
            "http",
            """
            limit_req_zone $http_operators_key zone=operator:1m rate=1r/m;
            limit_req zone=operator;
            proxy_set_header X-Tenant gateway;
            add_header Mark once always;
            proxy_hide_header Secret;
            satisfy any;
            allow 127.0.0.1;
            """)) {
      for (String round : List.of("direct", "relayed")) {
        own.get("/layered/", "Key", round + 1).expect(401);
        Http.Reply reply =
            own.get(
                    "/layered/",
                    "Authorization",
                    "alice",
                    "X_User",
                    "forged",
                    "X_Tenant",
                    "forged",
                    "Key",
                    round + 1,
                    "Operators-Key",
                    round)
                .expect(200);
        assertThat(reply.body())
            .contains(
                "\"x-user\":\"alice\"",
                "\"x-tenant\":\"gateway\"",
                "\"x-forwarded-for\":\"127.0.0.1\"")
            .doesNotContain("forged", "rollcall-caller");
        assertThat(login.asked())
            .containsEntry("x-forwarded-for", "127.0.0.1")
            .containsEntry("x-tenant", "gateway");
        assertThat(Stream.of("Mark", "Set-Cookie", "X-Request-Id", "Access-Control-Allow-Origin"))
            .allSatisfy(name -> assertThat(reply.headers().allValues(name)).hasSize(1));
        assertThat(
                own.get(
                        "/layered/header",
                        "Authorization",
                        "alice",
                        "Answer-With",
                        "Secret: 1",
                        "Key",
                        round + 1)
                    .expect(200)
                    .header("Secret"))
            .isNull();
        assertThat(
                own.get(
                        "/layered/",
                        "Authorization",
                        "alice",
                        "Key",
                        round + 1,
                        "Operators-Key",
                        round)
                    .status())
            .isIn(429, 503);
        eventually(() -> own.get("/layered/", "Key", round + 2).expect(429));
        own.markWorkersAsRetired();
      }
    }
  }

  @Test
  void anOperatorsErrorPageDoesNotTurnTheLoginServicesFailureIntoAYes() {
    api.register("glossed", one);
    api.register("glossed-login", "a", Project.freePort());
    stack.enforce("glossed", "{service: glossed, auth: {service: glossed-login, path: /check}}");

    try (Gateway own =
        withExtra(
            "server",
            "proxy_intercept_errors on; error_page 401 502 503 = @fine; location @fine { return"
                + " 200; }")) {
      assertClosed(own.get("/glossed/"), "no-login");
    }
  }

  /** The gateway's errors to gRPC callers have the status 200. */
  @Test
  void aCallerWhoClaimsToSpeakGrpcDoesNotPassAnOperatorsCheckThatHasNoInstance() {
    api.register("claimed", one);
    stack.enforce("claimed-login", "{service: claimed-login, paths: [/claimed-login]}");

    try (Gateway own = withExtra("server", "auth_request /claimed-login/check;")) {
      own.get("/claimed/", "Content-Type", "application/grpc").expect(500);
      assertThat(one.requests()).isZero();
    }
  }

  private void guard(String service) {
    api.register(service, one);
    api.register(service + "-login", "a", login.port());
    stack.enforce(
        service,
        "{service: %s, auth: {service: %<s-login, path: check, responseHeaders: [X-User]}}"
            .formatted(service));
  }

  private Gateway withExtra(String kind, String lines) {
    Path folder = Project.folder("extra");
    Project.write(folder.resolve(kind + "/own.conf"), lines);
    return new Gateway(stack.upstreams, Map.of("GATEWAY_EXTRA_DIR", folder.toString()))
        .caughtUpWith(stack);
  }

  private void assertClosed(Http.Reply reply, String cause) {
    assertClosed(reply, cause, 0);
  }

  private void assertClosed(Http.Reply reply, String cause, int passedBefore) {
    assertThat(reply.expect(503).json().path("cause").asString()).isEqualTo(cause);
    assertThat(one.requests()).isEqualTo(passedBefore);
  }
}
