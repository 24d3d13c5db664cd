package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import tools.jackson.databind.JsonNode;

/** What passes between a caller and an instance. */
class ProxyingTest {
  private static final String LOOPBACK = "127.0.0.1";

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final Gateway gateway = stack.gateway;
  @AutoClose private final Backend one = new Backend("one");

  @Test
  void anUpgradeToHttp2IsNotPassedOnSoNoConnectionBecomesATunnel() throws Exception {
    try (Backend eager =
        new Backend(
            "eager",
            HttpServer.create().host(LOOPBACK).protocol(HttpProtocol.H2C, HttpProtocol.HTTP11))) {
      api.register("eager", eager);
      api.register("bystander", one);
      api.settle();
      HttpClient asJavaComes = HttpClient.newHttpClient();

      HttpResponse<String> first =
          asJavaComes.send(gateway.request("/eager/").build(), BodyHandlers.ofString());
      HttpResponse<String> second =
          asJavaComes.send(gateway.request("/bystander/").build(), BodyHandlers.ofString());

      assertThat(second.body()).contains("\"instance\":\"one\"");
      assertThat(first.body()).contains("eager").doesNotContain("upgrade", "http2-settings");
    }
  }

  @Test
  void moreOpenRequestsThanTheUsualFileLimitHoldUpNoOtherService() throws IOException {
    List<Wire> callers = new ArrayList<>();
    try (Backend slow = new Backend("slow");
        Gateway single = new Gateway(stack.upstreams, Map.of("GATEWAY_WORKERS", "1"))) {
      slow.freeze();
      api.register("slow", slow);
      api.register("prompt", one);
      single.caughtUpWith(stack);

      IntStream.range(0, 1100)
          .forEach(
              each ->
                  callers.add(new Wire(LOOPBACK, single.url()).send("GET /slow/ HTTP/1.0\n\n")));

      eventually(() -> assertThat(slow.requests()).isEqualTo(1100));
      single.fresh("/prompt/").expect(200);
    } finally {
      for (Wire caller : callers) {
        caller.close();
      }
    }
  }

  @Test
  void aSlowUploadSucceedsThoughEveryInstanceIsReplacedDuringIt() throws IOException {
    api.register("uploads", one);
    api.settle();
    try (Backend two = new Backend("two");
        Wire upload = new Wire(LOOPBACK, gateway.url())) {
      upload.send("POST /uploads/ HTTP/1.0\nContent-Length: 10\n\nfirst");
      api.register("uploads", two);
      api.delete(Api.path("uploads", "one") + "?wait=50s").expect(200);
      one.stopAccepting();

      assertThat(Wire.json(upload.send("-last").rest()).path("instance").asString())
          .isEqualTo("one");
    }
  }

  @Test
  void anAnswerThatComesBeforeTheBodyIsPassedOnAndEndsTheConnection() throws IOException {
    api.register("hasty", one);
    api.settle();
    try (Wire upload = new Wire(LOOPBACK, gateway.url())) {
      upload.send("POST /hasty/redirect HTTP/1.1\nHost: a\nTo: /b\nContent-Length: 10\n\nfirst");

      assertThat(upload.rest()).startsWith("HTTP/1.1 302");
    }
  }

  @Test
  void headersOf32KilobytesPassBothWays() {
    api.register("verbose", one);
    api.settle();
    String token = "t".repeat(32 * 1024);

    assertThat(gateway.get("/verbose/echo", "Authorization", token).expect(200).header("Echo"))
        .isEqualTo(token);
  }

  @Test
  void redirectsGetTheirPrefixBackIfTheRouteAsks() {
    api.register("moving", one, "'host': 'pay.test'");
    api.register("unmoved", one);
    stack.declare("moving", "{service: moving, rewriteRedirects: true}");
    stack.declare("moving-api", "{service: moving, paths: [/api/moving], stripPrefix: true}");
    eventually(() -> assertThat(redirect("/api/moving", "/login")).isEqualTo("/api/moving/login"));
    api.settle();

    """
    /login?next=/a | /moving/login?next=/a
    / | /moving/
    /moving/login | /moving/login
    /moving | /moving
    /moving;session=1 | /moving;session=1
    /movingx | /moving/movingx
    login | login
    https://shop.test/login | https://shop.test/moving/login
    https://SHOP.test:443 | https://SHOP.test:443/moving/
    http://127.0.0.1:PORT/login | /moving/login
    http://pay.test:PORT/moving/login | /moving/login
    http://127.0.0.1:1/login | http://127.0.0.1:1/login
    https://shop.test.example/login | https://shop.test.example/login
    //other.test/login | //other.test/login
    """
        .replace("PORT", String.valueOf(one.port()))
        .lines()
        .map(line -> line.split(" [|] ", -1))
        .forEach(pair -> assertThat(redirect("/moving", pair[0])).as(pair[0]).isEqualTo(pair[1]));
    assertThat(redirect("/unmoved", "/login")).isEqualTo("/login");
  }

  @Test
  void aHeaderThatTheGatewaySetsIsNotPassedOnUnderAnotherSpellingAndNeitherIsOneWithADot() {
    api.register("spelt", one);
    api.settle();
    List<String> dropped =
        List.of(
            "x_forwarded_for",
            "x-forwarded_host",
            "x_forwarded-proto",
            "x_forwarded_port",
            "x_forwarded_prefix",
            "x_request_id",
            "transfer_encoding",
            "app.tenant");

    JsonNode seen =
        Wire.json(
            new Wire(LOOPBACK, gateway.url())
                .get(
                    "/spelt/",
                    Stream.concat(dropped.stream(), Stream.of("app_tenant"))
                        .map(name -> name.toUpperCase(Locale.ROOT) + ": forged")
                        .toArray(String[]::new)));

    assertThat(seen.propertyNames()).contains("app_tenant").doesNotContainAnyElementsOf(dropped);
    assertThat(seen.path("x-forwarded-for").asString()).isEqualTo(LOOPBACK);
  }

  @Test
  void aCallerOnIpv6IsServedAndLoggedAsJsonUnderTheIdThatItsInstanceGot() {
    assumeTrue(
        Files.exists(Path.of("/proc/net/if_inet6"))
            && Project.read(Path.of("/proc/net/if_inet6")).contains(" lo"),
        "this host has no IPv6");
    int port = Project.freePort();
    Path log = Project.folder("access").resolve("log");
    api.register("logged", "a%22b", one.port(), "'version': 'v2'");
    try (Gateway logging =
        new Gateway(
            stack.upstreams,
            Map.of("GATEWAY_LISTEN", String.valueOf(port), "GATEWAY_ACCESS_LOG", log + " json"))) {
      logging.caughtUpWith(stack);

      String id =
          Wire.json(new Wire("::1", "http://[::1]:" + port).get("/LOGGED/\"x"))
              .path("x-request-id")
              .asString();

      eventually(
          () ->
              assertThat(Http.JSON.readTree(Project.read(log)).toString())
                  .contains(
                      "\"requestId\":\"" + id + "\",\"caller\":\"::1\"",
                      "\"service\":\"logged\",\"version\":\"v2\",\"instance\":\"a%22b\""));
      assertThat(id).hasSize(32);
      assertThat(gateway.fresh("/logged/", "X-Request-Id", "mine").body())
          .contains("\"x-request-id\":\"mine\"");
    }
  }

  @Test
  void aTcpInstanceIsListedButNotOnTheGateway() {
    api.register("database", one, "'protocol': 'TCP', 'healthCheck': {'type': 'tcp'}");
    stack.declare("database", "{service: database, paths: [/db]}");
    eventually(() -> assertThat(api.ids("database")).containsExactly("one"));
    eventually(() -> assertThat(stack.file()).contains("location /db/"));
    api.settle();

    gateway.fresh("/database/").expect(404);
    gateway.fresh("/db").expect(404);
    one.close();
    eventually(() -> assertThat(api.ids("database")).isEmpty());
  }

  private String redirect(String prefix, String location) {
    return gateway
        .get(prefix + "/redirect", "Host", "shop.test", "To", location)
        .expect(302)
        .header("Location");
  }
}
