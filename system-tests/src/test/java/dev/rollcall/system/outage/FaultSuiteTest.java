package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Lookups;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * 200 instances send heartbeats to two replicas on three etcd members, under steady load through
 * nginx. The load and the lookups run from the first fault to the end, so a loss that comes a TTL
 * after a fault is still seen.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultSuiteTest {

  private static final int FLEET = 199;

  /** With no renewal, every lease has ended after this long. */
  private static final Duration LONGER_THAN_A_LEASE = ofSeconds(12);

  @AutoClose private static Stack stack;
  @AutoClose private static Server second;
  @AutoClose private static Server springClient;
  @AutoClose private static Backend backend;
  private static Rollcall fleet;
  private static Load load;
  private static List<Lookups> lookups = List.of();
  private static List<String> births;

  /** Each of 199 clients would report each outage. */
  private static final Logger CLIENT_LOG = Logger.getLogger(Rollcall.class.getName());

  @BeforeAll
  static void start() {
    CLIENT_LOG.setLevel(Level.OFF);
    stack = new Stack(Etcd.cluster(3));
    second = Server.registry(stack.etcdUrls());
    backend = new Backend("fleet");
    springClient =
        Eureka.app(
            "fleet",
            stack.api.url() + "/eureka/," + second.url() + "/eureka/",
            // The guard gives it ten intervals to resume, which the last watch must outlast.
            "--eureka.instance.lease-renewal-interval-in-seconds=2",
            "--eureka.instance.lease-expiration-duration-in-seconds=10");
    second.awaitReady();
    eventually(() -> springClient.api().get("/").expect(200));
    fleet =
        Rollcall.builder()
            .url(stack.api.url())
            .url(second.url())
            .drainTimeout(Duration.ZERO)
            .build();
    IntStream.range(0, FLEET)
        .forEach(
            number ->
                fleet.register(
                    InstanceSpec.builder("fleet", "127.0.0.1", backend.port())
                        .id("i" + number)
                        .build()));
    registries()
        .forEach(
            registry ->
                eventually(() -> assertThat(registry.api().ids("fleet")).hasSize(FLEET + 1)));
    eventually(stack.api::settle);
    births = stack.etcd.births("fleet");
    load = stack.gateway.load("/fleet/");
    startLookups();
  }

  /** The guard hides instances that never resumed, so the watch goes on for a TTL without it. */
  @AfterAll
  static void instancesKeepTheirOwnLeasesWithNoControllerAtAll() {
    if (load == null) {
      return;
    }
    try {
      eventually(() -> assertThat(stack.controller.metric("rollcall_guard_active")).isZero());
      stack.controller.process().kill();
      endure(LONGER_THAN_A_LEASE);
      stack.controller.process().start();
      stack.api.settle();
      assertNothingWasLost();
    } finally {
      load.close();
      lookups.forEach(Lookups::close);
      fleet.close();
    }
  }

  @AfterEach
  void nothingWasLost() {
    assertNothingWasLost();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Order(1)
  void everyRegistryReplicaIsKilledOrFrozen(boolean frozen) {
    Backend dying = new Backend("dying");
    stack.api.register("dying", dying, "'ttlSeconds': 10");
    eventually(() -> assertThat(stack.file()).contains("service.dying"));
    lookups.forEach(Lookups::assertNoGap);
    lookups.forEach(Lookups::close);
    registries().forEach(registry -> halt(registry.process(), frozen));
    try {
      Instant end = Instant.now().plus(outage(60));
      eventually(() -> assertThat(stack.controller.metric("rollcall_guard_active")).isOne());
      dying.close();
      figure(
          "death in a registry outage to out of nginx",
          eventually(() -> assertThat(stack.file()).doesNotContain("service.dying")));
      endure(Duration.between(Instant.now(), end));
    } finally {
      registries().forEach(registry -> resume(registry.process(), frozen));
      registries().forEach(Server::awaitReady);
      startLookups();
    }
  }

  @Test
  @Order(2)
  void etcdIsStopped() {
    stack.members.forEach(member -> member.process().kill());
    endure(outage(90));
    stack.members.forEach(member -> member.process().start());
    eventually(() -> stack.api.heartbeat("fleet", "i0").expect(204));
    endure(outage(70));
  }

  @Test
  @Order(3)
  void etcdIsWipedAndClientsRegisterAgain() {
    stack.api.register("never-returns", backend, "'ttlSeconds': 8");
    eventually(() -> stack.gateway.fresh("/never-returns/").expect(200));
    stack.members.forEach(Etcd::wipe);
    stack.members.forEach(member -> member.process().start());

    eventually(
        () -> assertThat(stack.registry.process().log()).contains("etcd was wiped or restored"));
    eventually(() -> assertThat(stack.etcd.births("fleet")).hasSize(FLEET + 1));
    births = stack.etcd.births("fleet");
    eventually(() -> assertThat(stack.api.isStale()).isFalse());
    eventually(() -> stack.gateway.fresh("/never-returns/").expect(404));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Order(4)
  void theEtcdLeaderIsKilledOrFrozen(boolean frozen) {
    Child leader =
        stack.members.stream().filter(Etcd::isLeader).findFirst().orElseThrow().process();
    halt(leader, frozen);
    figure(
        "etcd leader " + (frozen ? "frozen" : "killed") + " to a write",
        eventually(
            () -> stack.api.register("after-election", "a" + frozen, 80, "'ttlSeconds': 5")));
    endure(outage(60));
    resume(leader, frozen);
    stack.members.forEach(member -> eventually(() -> member.ctl("get", "anything")));
  }

  private static void assertNothingWasLost() {
    load.assertNoFailure();
    lookups.forEach(Lookups::assertNoGap);
    assertThat(stack.etcd.births("fleet")).isEqualTo(births);
  }

  private static void startLookups() {
    lookups =
        registries().stream().map(each -> new Lookups(each.api(), "fleet", FLEET + 1)).toList();
  }

  private static List<Server> registries() {
    return List.of(stack.registry, second);
  }

  private static Duration outage(int fullSeconds) {
    return ofSeconds(Scale.of((int) LONGER_THAN_A_LEASE.toSeconds(), fullSeconds));
  }

  private static void endure(Duration period) {
    throughout(
        period,
        () -> assertThat(stack.file()).contains("# localhost:fleet:" + springClient.port()));
  }

  private static void halt(Child process, boolean frozen) {
    (frozen ? (Runnable) process::freeze : (Runnable) process::kill).run();
  }

  private static void resume(Child process, boolean frozen) {
    (frozen ? (Runnable) process::thaw : (Runnable) process::start).run();
  }
}
