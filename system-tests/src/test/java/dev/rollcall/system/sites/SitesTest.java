package dev.rollcall.system.sites;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.GrpcBackend;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Login;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Relay;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Two sites, of which east calls west by a name and over a link that a test can break. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SitesTest {
  private static final String TAKEN = "shop-*, Login";
  private static final int EAST_PORT = Project.freePort();
  private static final int WEST_PORT = Project.freePort();
  private static final int STRANGER_PORT = Project.freePort();

  private static Path certificates;
  private static Path strangers;
  @AutoClose private static Relay link;
  @AutoClose private static Gateway stranger;
  @AutoClose private static Stack east;
  @AutoClose private static Stack west;

  @AutoClose private final Backend here = new Backend("here");
  @AutoClose private final Backend there = new Backend("there");

  /** East starts while its peer is absent, and west while its peer runs. */
  @BeforeAll
  static void start() {
    certificates =
        Certificates.forSites(Project.folder("sites"), "east=127.0.0.1", " West = west.test");
    strangers =
        Certificates.forSites(Project.folder("strangers"), "gateway=127.0.0.1", "caller=127.0.0.1");
    stranger =
        new Gateway(
            Project.folder("none"),
            gatewaySettings("127.0.0.1:" + STRANGER_PORT, strangers.resolve("gateway")));
    Child.resolve("west.test", "127.0.0.1");
    link = new Relay("127.0.0.1", WEST_PORT, "http://127.0.0.2:" + WEST_PORT);
    east =
        site(
            "east",
            "127.0.0.1:" + EAST_PORT,
            "--rollcall.peers.west.url=https://west.test:" + WEST_PORT,
            "--rollcall.peers.west.services=" + TAKEN + ",ledger",
            "--rollcall.peers.self.url=https://127.0.0.1:" + EAST_PORT,
            "--rollcall.peers.self.services=*",
            "--rollcall.peers.misnamed.url=https://localhost:" + EAST_PORT,
            "--rollcall.peers.stranger.url=https://127.0.0.1:" + STRANGER_PORT,
            "--rollcall.peers.plain.url=http://127.0.0.1:" + STRANGER_PORT);
    west =
        site(
            "west",
            "127.0.0.2:" + WEST_PORT,
            "--rollcall.peers.east.url=https://127.0.0.1:" + EAST_PORT,
            "--rollcall.peers.east.services=" + TAKEN);
  }

  @Test
  void requestsFailOverAndBackOnEveryWayInAndArriveAsTheyWouldHere() {
    east.enforce("ways", "{service: shop-ways, paths: /ways, stripPrefix: true}");
    serveAtBoth("shop-ways");
    Supplier<List<String>> ways =
        () ->
            Stream.of(
                    call()
                        .get(
                            "/shop-ways/a%2Fb//c?d=e",
                            "Host: shop.test", "Rollcall_Service: ledger"),
                    call().get("/a%2Fb", "Host: shop-ways.localhost", "X-Forwarded-For: 192.0.2.1"),
                    call().get("/ways/a", "Host: shop.test:81"))
                .map(Wire::json)
                .map(
                    seen ->
                        Stream.of(
                                "instance",
                                "path",
                                "host",
                                "x-forwarded-for",
                                "x-forwarded-host",
                                "x-forwarded-proto",
                                "x-forwarded-prefix",
                                "rollcall-caller")
                            .map(field -> seen.path(field).asString(""))
                            .collect(joining(" ")))
                .toList();
    List<String> local = ways.get();

    try (Load byName = east.gateway.load("/shop-ways/");
        Load declared = east.gateway.load("/ways/")) {
      east.api.maintain("ways?wait=50s", "'service': 'shop-ways'").expect(200);
      assertThat(ways.get())
          .isEqualTo(Lists.transform(local, each -> each.replaceFirst("^here", "there")));
      assertThat(east.api.ids("shop-ways")).isEmpty();
      String body = "x".repeat(1 << 20);
      assertThat(east.gateway.send("POST", "/ways/echo", body).body()).hasSameSizeAs(body);
      CommandLine rollcall = new CommandLine(east, "");
      eventually(
          () ->
              assertThat(rollcall.expect(0, "why shop-ways here"))
                  .contains("The peer west serves shop-ways now"));
      assertThat(rollcall.expect(0, "ls shop-ways")).contains("The peer west serves shop-ways now");
      assertThat(rollcall.expect(0, "peers"))
          .containsPattern("west +https://west.test:\\d+ +yes +\\ds +\\S*shop-ways");
      assertThat(
              east.controller.metric("rollcall_peer_serving{peer=\"west\",service=\"shop-ways\"}"))
          .isOne();
      east.api.delete("/v1/maintenance/ways?wait=50s").expect(200);
      assertThat(ways.get()).isEqualTo(local);
      byName.assertNoFailure();
      declared.assertNoFailure();
    }
    eventually(
        () ->
            assertThat(east.api.events("service=shop-ways", "peer").toString())
                .containsSubsequence("No peer serves it", "so west serves it"));
  }

  @Test
  void noGetFailsWhenAllLocalInstancesAreKilledAndAPostIsNeverSentTwice() {
    serveAtBoth("shop-killed");
    try (Load load = Load.getsOnly(east.gateway.url() + "/shop-killed/")) {
      load.assertNoFailure();
      here.close();
      load.assertNoFailure();
    }
    int before = there.requests();

    east.gateway.send("POST", "/shop-killed/", "{}").expect(502);
    east.gateway.send("HEAD", "/shop-killed/", "").expect(200);

    assertThat(there.requests()).isGreaterThan(before);
    there.close();
    assertThat(east.gateway.fresh("/shop-killed/").expect(502).json().path("cause").asString())
        .isEqualTo("connection-refused");
  }

  @Test
  void grpcAndWebSocketsReachAServiceThatOnlyThePeerHasAlsoThroughRetiredWorkers()
      throws InterruptedException {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(
                new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), URI.create(east.gateway.url()).getPort()))
            .overrideAuthority("shop-grpc.localhost")
            .usePlaintext()
            .build();
    try (GrpcBackend grpc = new GrpcBackend()) {
      west.api.register("shop-grpc", "a", grpc.port(), "'protocol': 'grpc'");
      serveAtWest("shop-socket");
      for (int round = 1; round <= 2; round++) {
        int before = grpc.calls();
        // A reload at the peer can fail a call.
        eventually(
            () ->
                HealthGrpc.newBlockingStub(channel).check(HealthCheckRequest.getDefaultInstance()));
        String echo =
            reactor.netty.http.client.HttpClient.newConnection()
                .websocket()
                .uri(east.gateway.url().replace("http", "ws") + "/shop-socket/socket")
                .handle(
                    (in, out) ->
                        out.sendString(Mono.just("hello")).then().thenMany(in.receive().asString()))
                .blockFirst(ofSeconds(30));

        assertThat(echo).isEqualTo("hello");
        assertThat(grpc.calls()).isGreaterThan(before);
        assertThat(grpc.authority()).isEqualTo("shop-grpc.localhost");
        assertThat(Wire.json(call().get("/shop-socket/x", "Host: a.test")).toString())
            .contains(
                "\"x-forwarded-for\":\"127.0.0.9\"", "\"x-forwarded-prefix\":\"/shop-socket\"");
        List.of(east, west).forEach(site -> site.gateway.markWorkersAsRetired());
      }
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void aServiceAtZeroOnBothSidesGives503AndComesBackOnEither() {
    serveAtWest("shop-zero");

    west.api.delete(Api.path("shop-zero", "there") + "?wait=50s").expect(200);
    assertThat(east.gateway.fresh("/shop-zero/").expect(503).body()).contains("no-instance");
    eventually(
        () ->
            assertThat(peer(east, "west").path("services").toString()).doesNotContain("shop-zero"));
    east.api.settle();
    east.gateway.fresh("/shop-zero/").expect(503);

    east.api.register("shop-zero", here);
    eventually(() -> assertThat(west.gateway.servedBy("/shop-zero/")).containsExactly("here"));
    assertThat(askWest(certificates.resolve("east"), "shop-zero"))
        .as("one hop at most")
        .contains("no-instance");
    east.api.delete(Api.path("shop-zero", "here")).expect(204);
    serveAtWest("shop-zero");
    assertThat(east.gateway.servedBy("/shop-zero/")).containsExactly("there");
  }

  @Test
  void thePeersPortGivesOnlyExportedServicesAndOnlyToAPeer() {
    west.api.register("ledger", there);
    serveAtWest("shop-port");

    assertThat(askWest(certificates.resolve("east"), "shop-port"))
        .contains("\"instance\":\"there\"");
    assertThat(askWest(certificates.resolve("east"), "ledger")).contains("no-route");
    assertThat(askWest(certificates.resolve("east"), ""))
        .contains("shop-port")
        .doesNotContain("ledger");
    east.gateway.fresh("/ledger/").expect(503);
    for (String service : List.of("shop-port", "")) {
      assertThat(askWest(strangers.resolve("caller"), service)).doesNotContain("there", "shop-");
      assertThat(askWest(null, service)).doesNotContain("there", "shop-");
    }
    assertThat(there.requests()).isOne();
  }

  @Test
  void theAuthOfBothSitesHoldsAndALoginServiceFailsOverToo() {
    String check = "auth: {service: login, path: /check, responseHeaders: X-User}";
    try (Login eastLogin = new Login();
        Login westLogin = new Login()) {
      east.api.register("login", "a", eastLogin.port());
      west.api.register("login", "a", westLogin.port());
      east.enforce("guarded", "{service: shop-guarded, paths: /guarded, " + check + "}");
      west.enforce("guarded", "{service: shop-guarded, paths: /guarded, " + check + "}");
      west.enforce("open", "{service: shop-open, paths: /open, " + check + "}");
      west.enforce("strict", "{service: shop-strict, " + check + "}");
      List.of("shop-open", "shop-strict").forEach(this::serveAtWest);
      serveAtBoth("shop-guarded");
      Runnable guarded =
          () -> {
            east.gateway.fresh("/guarded", "X-User", "alice").expect(401);
            east.gateway.fresh("/guarded", "Authorization", "mallory").expect(403);
            assertThat(east.gateway.fresh("/guarded", "Authorization", "alice").expect(200).body())
                .contains("\"instance\":\"there\"", "\"x-user\":\"alice\"");
          };

      here.close();
      guarded.run();
      eastLogin.close();
      guarded.run();
      east.api.delete(Api.path("shop-guarded", "here")).expect(204);
      east.api.delete(Api.path("login", "a") + "?wait=50s").expect(200);
      guarded.run();

      assertThat(there.requests()).isEqualTo(3);
      east.gateway.fresh("/shop-strict/").expect(401);
      east.gateway.fresh("/shop-strict/", "Authorization", "alice").expect(200);
      assertThat(
              east.gateway
                  .fresh(
                      "/shop-open/",
                      "X-User",
                      "root",
                      "Rollcall-Checked",
                      "x_user",
                      "Rollcall_Checked",
                      "x_user")
                  .expect(200)
                  .body())
          .doesNotContain("root");
    }
  }

  @Test
  void eachBadSettingIsNamed() {
    Map.of(
            "self", "leads to this site itself",
            "stranger", "not from an authority in this site's ca.crt",
            "misnamed", "TLS with it failed: .*localhost",
            "plain", "url must be such as",
            "west", "pattern \\S+ matches no service")
        .forEach(
            (name, cause) -> {
              eventually(
                  () ->
                      assertThat(peer(east, name).path("problem").asString())
                          .containsPattern(cause));
              assertThat(peer(east, name).path("reachable").asBoolean())
                  .isEqualTo(name.equals("west"));
              assertThat(east.controller.process().log())
                  .containsPattern("The peer " + name + ": .*" + cause);
            });
    Project.write(strangers.resolve("gateway/tls.key"), "none");
    eventually(
        () ->
            assertThat(stranger.process().log())
                .contains("its last good version stays: tls.crt and tls.key must be"));
    assertThat(east.api.get("/v1/peers").body())
        .contains("The pattern typo-* in rollcall.exports matches no");
  }

  @Test
  void aPeersErrorPageCannotTurnAFailedLoginIntoAYes() {
    Path extra = Project.folder("extra");
    Project.write(extra.resolve("http/pages.conf"), "error_page 502 =200 /.rollcall-problem;");
    int port = Project.freePort();
    Map<String, String> settings =
        new HashMap<>(gatewaySettings("127.0.0.2:" + port, certificates.resolve("west")));
    settings.put("GATEWAY_EXTRA_DIR", extra.toString());
    west.api.register("shop-dead", "a", Project.freePort());
    west.api.settle();

    try (Gateway paged = new Gateway(west.upstreams, settings).caughtUp()) {
      paged.fresh("/shop-dead/").expect(200);
      List<String> line =
          curl(certificates.resolve("east"), "shop-dead", "--insecure", "--include");
      line.replaceAll(word -> word.replace(":" + WEST_PORT, ":" + port));

      assertThat(Shell.run(Map.of(), line)).containsPattern("^HTTP/\\S+ 502");
    }
  }

  @Test
  void aFrozenLinkShowsItsAgeAndDelaysNoLocalRequestAndANewAddressIsFound() {
    east.api.register("shop-local", here);
    serveAtWest("shop-far");

    link.swallowAnswers();
    try (Load local = east.gateway.load("/shop-local/")) {
      figure("a frozen link to no request", awaitNoPeerInEastsGateway());
      east.gateway.fresh("/shop-far/").expect(503);
      eventually(
          () -> assertThat(peer(east, "west").path("ageSeconds").asDouble()).isGreaterThan(4));
      // The report follows the gateways' file by up to a second.
      eventually(
          () ->
              assertThat(peer(east, "west").toString())
                  .contains("\"reachable\":false", "does not answer", "shop-far"));
      assertThat(east.controller.metric("rollcall_peer_reachable{peer=\"west\"}")).isZero();

      Child.resolve("west.test", "127.0.0.2");
      eventually(() -> assertThat(east.gateway.servedBy("/shop-far/")).containsExactly("there"));
      local.assertNoFailure();
    } finally {
      link.mend();
    }
    eventually(
        () ->
            assertThat(Lists.reverse(east.api.events("id=west", "peer")).toString())
                .containsSubsequence("is unreachable. It does not answer", "is reachable"));
  }

  @Test
  void certificatesAndTheirAuthorityAreReplacedUnderTraffic() {
    serveAtWest("shop-renewed");
    Path next =
        Certificates.forSites(Project.folder("renewed"), "east=127.0.0.1", "west=west.test");
    String both =
        Project.read(certificates.resolve("ca.crt")) + Project.read(next.resolve("ca.crt"));
    try (Load load = east.gateway.load("/shop-renewed/")) {
      for (String site : List.of("east", "west")) {
        Project.write(certificates.resolve(site + "/ca.crt"), both);
      }
      eventually(
          () ->
              assertThat(List.of(east, west))
                  .allMatch(site -> site.gateway.peerAuthorities().contains(both)));
      List.of(east, west).forEach(site -> site.api.settle());
      Certificates.install(next.resolve("east"), certificates.resolve("east"), "tls.key");
      throughout(ofSeconds(4), load::assertNoFailure);
      for (String site : List.of("east", "west")) {
        Certificates.install(next.resolve(site), certificates.resolve(site));
      }

      eventually(
          () ->
              assertThat(
                      Shell.attempt(
                              Map.of(),
                              curl(
                                  next.resolve("east"),
                                  "shop-renewed",
                                  "--cacert",
                                  next.resolve("ca.crt").toString()))
                          .output())
                  .contains("there"));
      load.assertNoFailure();
    }
    assertThat(peer(east, "west").path("reachable").asBoolean()).isTrue();
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void aWholeSiteIsDrainedOnlyIfAPeerServesEachExportedService() {
    east.api.register("private", here);
    east.api.register("shop-lonely", here);
    serveAtBoth("shop-site");
    CommandLine rollcall = new CommandLine(east, "");

    assertThat(rollcall.expect(1, "maintenance start away --site"))
        .contains("No peer serves these services", "shop-lonely")
        .doesNotContain("private");
    east.api.get("/v1/services").json().findValuesAsString("name").stream()
        .filter(name -> !name.equals("private"))
        .forEach(name -> west.api.register(name, there));
    try (Load load = east.gateway.load("/shop-site/")) {
      eventually(
          () ->
              assertThat(rollcall.expect(0, "maintenance start away --site"))
                  .contains("the whole site"));
      int atDrain = here.requests();
      load.assertNoFailure();
      assertThat(here.requests()).isEqualTo(atDrain);
      eventually(() -> assertThat(peer(west, "east").path("services")).isEmpty());
      west.api.maintain("away", "'site': true").expect(409);
      rollcall.expect(0, "maintenance lift away");
      load.assertNoFailure();
    }
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void onlyTheLossOfThePeersGatewayOrOfItsSettingEndsAFailover() {
    serveAtWest("shop-last");
    try (Load load = east.gateway.load("/shop-last/")) {
      List.of(west.controller.process(), west.registry.process(), west.etcd.process())
          .forEach(Child::kill);
      east.controller.process().kill();
      east.controller.process().start();
      east.controller.awaitReady();
      eventually(east.api::settle);
      throughout(ofSeconds(4), () -> assertThat(east.file()).contains(".peers {"));
      load.assertNoFailure();
    }

    east.controller.process().stop();
    try (Server alone = east.newController()) {
      alone.awaitReady();
      eventually(() -> assertThat(east.api.get("/v1/peers").json().path("peers")).isEmpty());
      eventually(() -> east.gateway.fresh("/shop-last/").expect(404));
    }

    east.controller.process().start();
    eventually(() -> east.gateway.fresh("/shop-last/").expect(200));
    west.gateway.process().kill();
    figure("a peer's death to no request", awaitNoPeerInEastsGateway());
  }

  private static Duration awaitNoPeerInEastsGateway() {
    return timed(
        () -> {
          eventually(() -> assertThat(east.file()).doesNotContain(".peers {"));
          east.gateway.caughtUp();
        });
  }

  private void serveAtBoth(String service) {
    east.api.register(service, here);
    serveAtWest(service);
  }

  private void serveAtWest(String service) {
    west.api.register(service, there);
    eventually(
        () ->
            assertThat(peer(east, "west").path("services").toString())
                .contains("\"" + service + "\""));
    eventually(
        () -> assertThat(east.file()).containsPattern("/" + service + " \\w+://\\w+.peers;"));
    List.of(west, east).forEach(site -> site.gateway.caughtUp());
  }

  private static Wire call() {
    return new Wire("127.0.0.9", east.gateway.url());
  }

  private static JsonNode peer(Stack site, String name) {
    return site.api
        .get("/v1/peers")
        .expect(200)
        .json()
        .path("peers")
        .valueStream()
        .filter(each -> each.path("name").asString().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Takes no folder for a caller with no certificate. */
  private static String askWest(Path own, String service) {
    return Shell.attempt(Map.of(), curl(own, service, "--insecure")).output();
  }

  private static List<String> curl(Path own, String service, String... trust) {
    List<String> line =
        new ArrayList<>(
            List.of(
                "curl",
                "-sS",
                "--noproxy",
                "*",
                "-H",
                "Rollcall-Service: " + service,
                "--resolve",
                "west.test:" + WEST_PORT + ":127.0.0.2",
                "https://west.test:" + WEST_PORT + "/"));
    line.addAll(List.of(trust));
    if (own != null) {
      line.addAll(List.of("--cert", own + "/tls.crt", "--key", own + "/tls.key"));
    }
    return line;
  }

  private static Stack site(String name, String listen, String... peers) {
    Path own = certificates.resolve(name);
    return new Stack(
        List.of(new Etcd()),
        gatewaySettings(listen, own),
        Lists.asList(
                "--rollcall.peer-tls-dir=" + own, "--rollcall.exports=" + TAKEN + ",typo-*", peers)
            .toArray(String[]::new));
  }

  private static Map<String, String> gatewaySettings(String listen, Path own) {
    return Map.of("GATEWAY_PEER_LISTEN", listen, "ROLLCALL_PEER_TLS_DIR", own.toString());
  }
}
