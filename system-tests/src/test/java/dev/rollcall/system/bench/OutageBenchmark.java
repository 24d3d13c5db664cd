package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** What keeping instances costs, and whether it holds for a whole fleet. */
class OutageBenchmark {
  private static final int INSTANCES = Deployment.INSTANCES;

  @AutoClose private final Deployment site = new Deployment();

  /** Several, since probes of one port would use up the local ports that can connect to it. */
  private final List<Backend> backends =
      Stream.generate(() -> new Backend("any")).limit(16).toList();

  @AfterEach
  void stop() {
    backends.forEach(Backend::close);
  }

  @Test
  void guardCost() {
    try (Child heartbeats = provenFleet()) {
      List<Double> ratios = new ArrayList<>();
      for (int turn = 0; turn < 3; turn++) {
        Duration with = etcdTimeIn(ofSeconds(15));
        site.controller.process().freeze();
        Duration without = etcdTimeIn(ofSeconds(15));
        site.controller.process().thaw();
        ratios.add((double) with.toMillis() / without.toMillis());
        // To a controller that has been frozen, etcd has had an outage.
        endure(heartbeats, ofSeconds(13));
      }
      System.out.printf(
          "FIGURE etcd's processor time with a controller, to that with none: %s%n",
          ratios.stream().map("%.2f"::formatted).toList());
      assertThat(site.missing(0, INSTANCES)).isZero();
    }
  }

  @Test
  void registryOutage() {
    Child heartbeats = provenFleet();
    site.registry.process().kill();
    heartbeats.close();
    keepFor(ofSeconds(60), "a registry outage");
    site.registry.process().start();
    site.registry.awaitReady();
    resume();
  }

  @Test
  void fleetCutOff() {
    provenFleet().close();
    keepFor(ofSeconds(60), "a cut on the way to the registry");
    System.out.printf(
        "FIGURE gaps in lookups: %.0f%n",
        site.registry.metric("rollcall_instance_changes_total{kind=\"removed\"}"));
    resume();
  }

  /** The controller starts last, or each registration would share the cores with a reload. */
  private Child provenFleet() {
    site.controller.process().kill();
    Child heartbeats =
        site.beating(0, INSTANCES, number -> backends.get(number % backends.size()).port());
    site.controller.process().start();
    site.controller.awaitReady();
    endure(heartbeats, ofSeconds(15));
    return heartbeats;
  }

  private void keepFor(Duration time, String what) {
    List<String> kept = new ArrayList<>();
    for (long tick : Flux.interval(ofSeconds(10)).take(time.toSeconds() / 10).toIterable()) {
      kept.add(
          "%.0f at %d s"
              .formatted(site.controller.metric("rollcall_instances_kept"), 10 * (tick + 1)));
    }
    System.out.printf(
        "FIGURE through %s: %.0f still listed, and shown as kept: %s%n",
        what, site.controller.metric("rollcall_instances"), kept);
  }

  private void resume() {
    try (Child heartbeats = site.heartbeats(0, INSTANCES).inBackground(INSTANCES / 5)) {
      figure("heartbeats resuming to none kept", untilNoneIsKept());
      endure(heartbeats, ofSeconds(20));
      assertThat(site.missing(0, INSTANCES)).as("instances lost").isZero();
    }
  }

  /** Asks seldom, since the count costs the controller as much as a few hundred renewals. */
  private Duration untilNoneIsKept() {
    Instant began = Instant.now();
    await()
        .pollInterval(ofSeconds(2))
        .atMost(ofMinutes(2))
        .until(() -> site.controller.metric("rollcall_instances_kept") == 0);
    return Duration.between(began, Instant.now());
  }

  private Duration etcdTimeIn(Duration period) {
    Supplier<Duration> used =
        () -> site.etcd.process().handle().info().totalCpuDuration().orElseThrow();
    Duration before = used.get();
    endure(site.etcd.process(), period);
    return used.get().minus(before);
  }

  private static void endure(Child running, Duration period) {
    throughout(period, () -> assertThat(running.handle().isAlive()).isTrue());
  }
}
