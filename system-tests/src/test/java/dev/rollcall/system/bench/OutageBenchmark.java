package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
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

  private Child provenFleet() {
    Child heartbeats =
        site.beating(0, INSTANCES, number -> backends.get(number % backends.size()).port());
    endure(heartbeats, ofSeconds(15));
    return heartbeats;
  }

  private void keepFor(Duration time, String what) {
    AtomicLong fewest = new AtomicLong(INSTANCES);
    Flux.interval(ofMillis(500))
        .take(time)
        .onBackpressureDrop()
        .toStream(1)
        .forEach(
            tick ->
                fewest.accumulateAndGet(
                    (long) site.controller.metric("rollcall_instances"), Math::min));
    System.out.printf(
        "FIGURE through %s: at least %d listed, and %.0f kept at its end%n",
        what, fewest.get(), site.controller.metric("rollcall_instances_kept"));
  }

  private void resume() {
    try (Child heartbeats = site.heartbeats(0, INSTANCES).inBackground(INSTANCES / 5)) {
      figure(
          "heartbeats resuming to none kept",
          eventually(() -> assertThat(site.controller.metric("rollcall_instances_kept")).isZero()));
      endure(heartbeats, ofSeconds(20));
      assertThat(site.missing(0, INSTANCES)).as("instances lost").isZero();
    }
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
