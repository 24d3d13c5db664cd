package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * 200 instances send heartbeats to two replicas on three etcd members, under steady load through
 * nginx.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultSuiteTest {
  private static final int FLEET = 199;

  @AutoClose private static Stack stack;
  @AutoClose private static Server second;
  @AutoClose private static Server springClient;
  @AutoClose private static Backend backend;
  private static Rollcall fleet;

  /** Each of 199 clients would report each outage. */
  private static final Logger CLIENT_LOG = Logger.getLogger(Rollcall.class.getName());

  private final Queue<String> gaps = new ConcurrentLinkedQueue<>();
  private Load load;
  private Disposable lookups;

  @BeforeAll
  static void start() {
    CLIENT_LOG.setLevel(Level.OFF);
    stack = new Stack(Etcd.cluster(3));
    stack.gateway.assumeLosslessReloads();
    second = Server.registry(stack.etcdUrls());
    backend = new Backend("fleet");
    springClient =
        Eureka.app(
            "fleet",
            stack.api.url() + "/eureka/," + second.url() + "/eureka/",
            "--eureka.instance.lease-renewal-interval-in-seconds=5",
            "--eureka.instance.lease-expiration-duration-in-seconds=10");
    second.awaitReady();
    eventually(() -> assertThat(stack.api.ids("fleet")).hasSize(1));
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
  }

  @AfterAll
  static void stopHeartbeats() {
    if (fleet != null) {
      fleet.close();
    }
  }

  @BeforeEach
  void beginWatching() {
    registries()
        .forEach(
            registry ->
                eventually(() -> assertThat(registry.api().ids("fleet")).hasSize(FLEET + 1)));
    eventually(stack.api::settle);
    load = new Load(stack.gateway.url() + "/fleet/");
    lookups =
        Flux.fromIterable(registries())
            .flatMap(
                registry ->
                    Mono.fromCallable(() -> registry.api().ids("fleet").size())
                        .subscribeOn(Schedulers.boundedElastic())
                        .onErrorComplete()
                        .delayUntil(count -> Mono.delay(ofMillis(250)))
                        .switchIfEmpty(Mono.delay(ofMillis(250)).then(Mono.empty()))
                        .repeat())
            .filter(count -> count != FLEET + 1)
            .subscribe(count -> gaps.add(Instant.now() + ": " + count));
  }

  @AfterEach
  void nothingWasLost() {
    try (Load ended = load) {
      ended.assertNoFailure();
      assertThat(gaps).as("lookups that missed a live instance").isEmpty();
    } finally {
      lookups.dispose();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyRegistryReplicaIsKilledOrFrozen(boolean frozen) {
    List<String> births = births();
    Backend dying = new Backend("dying");
    stack.api.register("dying", dying, "'ttlSeconds': 10");
    eventually(() -> assertThat(stack.file()).contains("service.dying"));

    registries().forEach(registry -> halt(registry.process(), frozen));
    try {
      Instant end = Instant.now().plusSeconds(Scale.of(12, 60));
      eventually(() -> assertThat(stack.controller.metric("rollcall_guard_active")).isOne());
      dying.close();
      figure(
          "death in a registry outage to out of nginx",
          eventually(() -> assertThat(stack.file()).doesNotContain("service.dying")));
      endure(Duration.between(Instant.now(), end));
    } finally {
      registries().forEach(registry -> resume(registry.process(), frozen));
    }

    registries().forEach(Server::awaitReady);
    endure(ofSeconds(Scale.of(1, 70)));
    assertThat(births()).isEqualTo(births);
  }

  @Test
  void etcdIsStopped() {
    List<String> births = births();

    stack.members.forEach(member -> member.process().kill());
    endure(ofSeconds(Scale.of(12, 90)));
    stack.members.forEach(member -> member.process().start());

    eventually(() -> stack.api.heartbeat("fleet", "i0").expect(204));
    endure(ofSeconds(Scale.of(13, 70)));
    assertThat(births()).isEqualTo(births);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theEtcdLeaderIsKilledOrFrozen(boolean frozen) {

    Child leader =
        stack.members.stream().filter(Etcd::isLeader).findFirst().orElseThrow().process();

    halt(leader, frozen);
    figure(
        "etcd leader " + (frozen ? "frozen" : "killed") + " to a write",
        eventually(
            () -> stack.api.register("after-election", "a" + frozen, 80, "'ttlSeconds': 5")));
    endure(ofSeconds(Scale.of(12, 60)));
    resume(leader, frozen);

    stack.members.forEach(member -> eventually(() -> member.ctl("get", "anything")));
    // A thawed leader's revocations can arrive as much as 7 s late.
    endure(ofSeconds(frozen ? 9 : 1));
  }

  @Test
  void theControllerIsKilled() {
    stack.controller.process().kill();
    endure(ofSeconds(Scale.of(1, 60)));
    stack.controller.process().start();

    stack.api.settle();
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void etcdIsWipedAndClientsRegisterAgain() {
    stack.api.register("never-returns", backend, "'ttlSeconds': 8");
    stack.api.settle();

    stack.members.forEach(Etcd::wipe);
    stack.members.forEach(member -> member.process().start());
    eventually(() -> assertThat(births()).isNotEmpty());
    eventually(
        () -> assertThat(stack.registry.process().log()).contains("etcd was wiped or restored"));

    eventually(() -> assertThat(births()).hasSize(FLEET + 1));
    eventually(() -> assertThat(stack.api.isStale()).isFalse());
    eventually(() -> stack.gateway.fresh("/never-returns/").expect(404));
    stack.api.settle();
  }

  private static List<Server> registries() {
    return List.of(stack.registry, second);
  }

  /** Each key with the revision that created it: one that expired and came back would differ. */
  private static List<String> births() {
    return Http.JSON
        .readTree(
            stack.etcd.ctl(
                "get", "--prefix", "/rollcall/v1/instances/fleet/", "--keys-only", "-w", "json"))
        .path("kvs")
        .valueStream()
        .map(key -> key.path("key") + "@" + key.path("create_revision"))
        .toList();
  }

  private void endure(Duration period) {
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
