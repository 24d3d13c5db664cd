package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Lookups;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Instances send heartbeats to a registry on three etcd members, under steady load through nginx.
 * The simulation in registry-core has the rules; this has the real processes.
 */
@Tag("long")
class ControlPlaneTest {
  private static final int FLEET = 60;

  @AutoClose private static Stack stack;
  @AutoClose private static Backend backend;
  @AutoClose private static Backend drained;
  private static Rollcall fleet;
  private static Load load;

  /** Each of many clients would report each outage. */
  private static final Logger CLIENT_LOG = Logger.getLogger(Rollcall.class.getName());

  @BeforeAll
  static void start() {
    CLIENT_LOG.setLevel(Level.OFF);
    stack = new Stack(Etcd.cluster(3));
    backend = new Backend("fleet");
    drained = new Backend("drained");
    fleet = Rollcall.builder().url(stack.api.url()).drainTimeout(Duration.ZERO).build();
    IntStream.range(0, FLEET)
        .forEach(
            number ->
                fleet.register(
                    InstanceSpec.builder("fleet", "127.0.0.1", backend.port())
                        .id("i" + number)
                        .build()));
    fleet.register(
        InstanceSpec.builder("fleet", "127.0.0.1", drained.port()).id("drained").build());
    eventually(() -> assertThat(stack.api.ids("fleet")).hasSize(FLEET + 1));
    stack
        .api
        .put(
            Api.path("fleet", "drained") + "/override?wait=50s", "{\"status\": \"OUT_OF_SERVICE\"}")
        .expect(200);
    load = stack.gateway.load("/fleet/");
  }

  @AfterAll
  static void stop() {
    if (load != null) {
      load.close();
      fleet.close();
    }
  }

  @AfterEach
  void nothingWasLost() {
    eventually(stack.api::settle);
    eventually(() -> assertThat(stack.api.kept("fleet")).isEmpty());
    load.assertNoFailure();
    assertThat(drained.requests()).isZero();
    assertThat(stack.api.ids("fleet")).hasSize(FLEET);
    assertThat(stack.api.story("service=fleet&limit=1000")).doesNotContain("expired");
  }

  /** The first leaves a controller without a registry for longest. */
  static Stream<List<String>> orders() {
    return Collections2.permutations(List.of("etcd", "controller", "registry")).stream()
        .limit(Scale.of(1, 6));
  }

  @ParameterizedTest
  @MethodSource("orders")
  void everythingIsKilledAndStartedAgain(List<String> order) {
    Map<String, List<Child>> parts =
        Map.of(
            "etcd",
            stack.members.stream().map(Etcd::process).toList(),
            "registry",
            List.of(stack.registry.process()),
            "controller",
            List.of(stack.controller.process()));
    List<String> births = stack.etcd.births("fleet");

    parts.values().forEach(processes -> processes.forEach(Child::kill));
    endure(ofSeconds(Scale.of(1, 60)));
    for (String part : order) {
      parts.get(part).forEach(Child::start);
      endure(ofSeconds(Scale.of(part.equals("controller") ? 16 : 0, 20)));
    }
    stack.registry.awaitReady();
    // By now, one that had not resumed would have left.
    endure(ofSeconds(13));

    assertThat(stack.etcd.births("fleet")).isEqualTo(births);
  }

  @Test
  void withNoRegistryAControllerStillRemovesTheDead() {
    try (Backend dying = new Backend("dying")) {
      stack.api.register("dying", dying, "'ttlSeconds': 10");
      eventually(() -> assertThat(stack.file()).contains("service.dying"));
      stack.registry.process().freeze();
    }
    try {
      figure(
          "death in a registry outage to out of nginx",
          eventually(() -> assertThat(stack.file()).doesNotContain("service.dying")));
      assertThat(stack.controller.metric("rollcall_instances_kept{cause=\"registry\"}"))
          .isEqualTo(FLEET + 1);
    } finally {
      stack.registry.process().thaw();
    }
  }

  @Test
  void afterAWipeAnInstanceThatHasNotBeenHeardCanBeOverridden() {
    stack.api.register("unheard", backend);
    try (Lookups lookups = new Lookups(stack.api, "fleet", FLEET)) {
      stack.members.forEach(Etcd::wipe);
      stack.members.forEach(member -> member.process().start());

      eventually(() -> assertThat(stack.etcd.births("fleet")).hasSize(FLEET + 1));
      eventually(
          () ->
              stack
                  .api
                  .put(
                      Api.path("unheard", "fleet") + "/override?wait=50s", "{\"status\": \"DOWN\"}")
                  .expect(200));

      stack.gateway.fresh("/unheard/").expect(503);
      lookups.assertNoGap();
    }
  }

  @Test
  void writesGoOnWhenEtcdsLeaderFreezes() {
    Child leader =
        stack.members.stream().filter(Etcd::isLeader).findFirst().orElseThrow().process();
    leader.freeze();
    try {
      figure(
          "etcd's leader frozen to a write",
          eventually(() -> stack.api.register("after-election", "a", 80)));
      endure(ofSeconds(Scale.of(0, 60)));
    } finally {
      leader.thaw();
    }
    stack.members.forEach(member -> eventually(() -> member.ctl("get", "anything")));
  }

  private static void endure(Duration period) {
    throughout(
        period,
        () ->
            assertThat(stack.file())
                .contains("# i0\n", "# i" + (FLEET - 1) + "\n")
                .doesNotContain("# drained"));
  }
}
