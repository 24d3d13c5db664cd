package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.lastingly;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RoutingTest {
  private final Api api = Stack.shared().api;
  private final Gateway gateway = Stack.shared().gateway;
  @AutoClose private final Backend one = new Backend("one");
  @AutoClose private final Backend two = new Backend("two");

  @Test
  void routesByPathAndByHostAndKeepsTheUriAsSent() {
    api.register("default", one);
    eventually(() -> gateway.fresh("/default/").expect(200));

    assertThat(pathSeen("/default/a%2Fb//c%20d?x=%26&y")).isEqualTo("/a%2Fb//c%20d?x=%26&y");
    assertThat(pathSeen("/DEFAULT")).isEqualTo("/");
    assertThat(pathSeen("/default?x=1")).isEqualTo("/?x=1");
    assertThat(pathSeen("/default/x", "Host", "Default.localhost:8000")).isEqualTo("/default/x");
    gateway.fresh("/defaults/").expect(404);
    gateway.fresh("/default/", "Host", "unknown.localhost").expect(404);
  }

  @Test
  void tellsInstancesWhoCalledAndReusesConnectionsToThem() {
    api.register("forwarded", one);
    eventually(() -> gateway.fresh("/forwarded/").expect(200));

    JsonNode seen =
        gateway
            .fresh(
                "/forwarded/",
                "Host",
                "shop.test:81",
                "Forwarded",
                "host=forged.test",
                "X-Forwarded-Prefix",
                "/forged")
            .json();
    assertThat(seen.toString())
        .contains(
            "\"host\":\"shop.test:81\"",
            "\"x-forwarded-for\":\"127.0.0.1\"",
            "\"x-forwarded-proto\":\"http\"",
            "\"x-forwarded-prefix\":\"/forwarded\"")
        .doesNotContain("forged");
    eventually(
        () ->
            assertThat(
                    IntStream.range(0, 20)
                        .mapToObj(each -> gateway.get("/forwarded/").json().path("peer"))
                        .distinct())
                .hasSizeLessThan(5));
  }

  @Test
  void sharesTrafficByWeightAndGivesNoneToWeightZero() {
    api.register("weighted", one, "'weight': 3");
    api.register("weighted", two);
    api.settle();
    IntStream.range(0, 1000).forEach(each -> gateway.get("/weighted/").expect(200));
    assertThat(one.requests()).isBetween(680, 820);

    api.register("weighted", one, "'weight': 0");
    eventually(() -> assertThat(gateway.servedBy("/weighted/")).containsExactly("two"));
    api.register("weighted", two, "'weight': 0");
    eventually(() -> gateway.fresh("/weighted/").expect(503));
  }

  @Test
  void aServiceWithNoRoutableInstanceAffectsOnlyItself() {
    api.register("fading", one);
    eventually(() -> gateway.fresh("/fading/").expect(200));

    api.register("fading", one, "'status': 'DOWN'");
    api.put(Api.path("fading", "lost"), "{\"host\": \"pay-7d9f.invalid\", \"port\": 80}")
        .expect(400);
    api.register("rising", two);
    eventually(() -> gateway.fresh("/rising/").expect(200));
    eventually(
        () ->
            assertThat(gateway.fresh("/fading/").expect(503).json().path("detail").asString())
                .contains("no routable instance"));

    api.delete(Api.path("fading", "one"));
    eventually(
        () ->
            assertThat(gateway.fresh("/fading/").expect(404).json().path("detail").asString())
                .contains("No route"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"::1", "[::1]"})
  void writesIpv6AddressesInBrackets(String host) {
    int port = Project.freePort();
    api.register("six", "a", port, "'host': '" + host + "'");
    api.settle();

    assertThat(Stack.shared().file()).contains("server [::1]:" + port + " max_fails=0; # a");
  }

  @Test
  void passesAStreamOnBeforeItEnds() {
    api.register("streaming", one);
    api.settle();

    List<String> lines = gateway.lines("/streaming/endless");
    eventually(() -> assertThat(lines).containsExactly("first"));
  }

  @Test
  void sendsGetsToTheSurvivorWhenAnInstanceDies() {
    gateway.assumeLosslessReloads();
    api.register("dying", one);
    api.register("dying", two);
    eventually(() -> assertThat(gateway.servedBy("/dying/")).containsOnly("one", "two"));
    try (Load load = Load.getsOnly(gateway.url() + "/dying/")) {
      load.assertNoFailure();
      one.close();
      load.assertNoFailure();
    }
  }

  @Test
  void neverRepeatsAPostThatWasSent() {
    api.register("crashing", one);
    api.register("crashing", two);
    api.settle();

    gateway.send("POST", "/crashing/crash", "{}").expect(502);
    assertThat(one.requests() + two.requests()).isEqualTo(1);
  }

  @Test
  void aSilentInstanceLeavesAfterItsTtlAndABeatingOneNever() {
    Duration ttl = ofSeconds(Scale.of(6, 10));
    try (Rollcall client = Rollcall.builder().url(api.url()).build()) {
      client.register(
          InstanceSpec.builder("leased", "127.0.0.1", two.port()).id("two").ttl(ttl).build());
      eventually(() -> assertThat(api.ids("leased")).containsExactly("two"));
      Instant registered = Instant.now();
      api.register("leased", one, "'ttlSeconds': " + ttl.toSeconds());
      eventually(() -> assertThat(gateway.servedBy("/leased/")).containsOnly("one", "two"));

      eventually(() -> assertThat(api.ids("leased")).doesNotContain("one"));
      assertThat(Duration.between(registered, Instant.now())).isGreaterThanOrEqualTo(ttl);
      eventually(() -> assertThat(gateway.servedBy("/leased/")).containsOnly("two"));
      figure("last heartbeat to gone from nginx", Duration.between(registered, Instant.now()));
      throughout(ofSeconds(2), () -> assertThat(api.ids("leased")).containsExactly("two"));
    }
  }

  @Test
  void changesReachNewConnections() {
    List<Duration> times = new ArrayList<>();
    for (int round = 0; round < Scale.of(2, 15); round++) {
      times.add(
          timed(() -> api.register("quick", one))
              .plus(lastingly(() -> gateway.fresh("/quick/").expect(200))));
      times.add(
          timed(() -> api.delete(Api.path("quick", "one")))
              .plus(lastingly(() -> gateway.fresh("/quick/").expect(404))));
    }
    figure("change to new connections", times);
  }

  @Test
  void worksWithAnNginxThatLacksKeepaliveMinTimeout() {
    try (Gateway old =
        new Gateway(
            Stack.shared().upstreams,
            Map.of("GATEWAY_NGINX", Project.setting("ROLLCALL_TEST_OLD_NGINX")))) {
      eventually(() -> old.fresh("/older/").expect(404));
      api.register("older", one);
      eventually(
          () ->
              assertThat(old.fresh("/older/a%2Fb").expect(200).json().path("path").asString())
                  .isEqualTo("/a%2Fb"));
      assertThat(old.process().log())
          .contains("lacks keepalive_min_timeout", "cannot use HTTP/2 or gRPC");
    }
  }

  private String pathSeen(String path, String... headers) {
    return gateway.fresh(path, headers).expect(200).json().path("path").asString();
  }
}
