package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMillis;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** Whether a whole fleet is kept through an outage. */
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
  void registryOutage() {
    Child heartbeats = provenFleet();
    site.registry.process().kill();
    heartbeats.close();
    keepFor(ofSeconds(60), "a registry outage");
    site.registry.process().start();
    site.registry.awaitReady();
    assertThat(site.registry.metric("rollcall_instances"))
        .as("listed at once")
        .isEqualTo(INSTANCES);
    resume();
  }

  @Test
  void fleetCutOff() {
    provenFleet().close();
    keepFor(ofSeconds(60), "a cut on the way to the registry");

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
    for (long tick : Flux.interval(ofSeconds(12)).take(time.toSeconds() / 12).toIterable()) {
      kept.add(
          "%.0f at %d s"
              .formatted(site.controller.metric("rollcall_instances_kept"), 12 * (tick + 1)));
    }
    System.out.printf(
        "FIGURE through %s: %.0f still listed, and shown as kept: %s%n",
        what, site.controller.metric("rollcall_instances"), kept);
  }

  private void resume() {
    try (Child heartbeats = site.heartbeats(0, INSTANCES).inBackground(INSTANCES / 5)) {
      figure("heartbeats resuming to none kept", untilNoneIsKept());
      endure(heartbeats, ofSeconds(20));
      double gaps = site.registry.metric("rollcall_instance_changes_total{kind=\"removed\"}");
      long lost = site.missing(0, INSTANCES);
      System.out.printf("FIGURE instances lost: %d; gaps in lookups: %.0f%n", lost, gaps);
      assertThat(lost).as("instances lost").isZero();
      assertThat(gaps).as("gaps in lookups").isZero();
    }
  }

  private Duration untilNoneIsKept() {
    Instant began = Instant.now();
    await()
        .pollInterval(ofMillis(500))
        .atMost(ofMinutes(2))
        .until(() -> site.controller.metric("rollcall_instances_kept") == 0);
    return Duration.between(began, Instant.now());
  }

  private static void endure(Child running, Duration period) {
    throughout(period, () -> assertThat(running.handle().isAlive()).isTrue());
  }
}
