package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** A fleet that sends heartbeats, and answers at its addresses. */
final class BeatingFleet implements AutoCloseable {
  /** Several, since probes of one port would use up the local ports that can connect to it. */
  private static final int PORTS = 16;

  private final List<Backend> backends =
      Stream.generate(() -> new Backend("any")).limit(PORTS).toList();
  private final List<Child> senders = new ArrayList<>();
  private final Deployment site;
  private final int size;
  private final int ttlSeconds;

  /** The controller starts last, or each registration would share the cores with a reload. */
  BeatingFleet(Deployment site, int size, int ttlSeconds) {
    this.site = site;
    this.size = size;
    this.ttlSeconds = ttlSeconds;
    site.controller.process().kill();
    for (int part = 0; part < PORTS; part++) {
      senders.add(
          site.beating(part * size / PORTS, size / PORTS, backends.get(part).port(), ttlSeconds));
    }
    // One sender takes less of the cores. The others go on until it has been round.
    Child forAll = site.heartbeats(0, size, ttlSeconds);
    site.controller.process().start();
    site.controller.awaitReady();
    site.api.settle();
    endure(ofSeconds(ttlSeconds / 2));
    fallSilent();
    senders.add(forAll);
    endure(ofSeconds(ttlSeconds / 2));
  }

  void fallSilent() {
    senders.forEach(Child::close);
    senders.clear();
  }

  /** Takes the only replica away for a time, and checks that no instance is lost. */
  void surviveRegistryOutage(Duration time) {
    site.registry.process().kill();
    fallSilent();
    watch(time, "a registry outage");
    site.registry.process().start();
    site.registry.awaitReady();
    assertThat(site.registry.metric("rollcall_instances"))
        .as("listed at once")
        .isGreaterThanOrEqualTo(size);
    resume();
  }

  void watch(Duration time, String what) {
    List<String> kept = new ArrayList<>();
    for (long tick :
        Flux.interval(ofSeconds(12))
            .onBackpressureBuffer()
            .take(time.toSeconds() / 12)
            .toIterable()) {
      kept.add("%.0f at %d s".formatted(kept(), 12 * (tick + 1)));
    }
    System.out.printf(
        "FIGURE through %s: %.0f still listed, and shown as kept: %s%n",
        what, site.controller.metric("rollcall_instances"), kept);
  }

  /** Sends heartbeats again, and checks that no instance has been lost. */
  void resume() {
    senders.add(site.heartbeats(0, size, ttlSeconds));
    figure(
        "heartbeats resuming to none kept",
        timed(
            () ->
                await().pollInterval(ofSeconds(1)).atMost(ofMinutes(2)).until(() -> kept() == 0)));
    endure(ofSeconds(ttlSeconds + 5));
    double gaps = site.registry.metric("rollcall_instance_changes_total{kind=\"removed\"}");
    long lost = site.missing(0, size);
    System.out.printf("FIGURE instances lost: %d; gaps in lookups: %.0f%n", lost, gaps);
    assertThat(lost).as("instances lost").isZero();
    assertThat(gaps).as("gaps in lookups").isZero();
  }

  @Override
  public void close() {
    fallSilent();
    backends.forEach(Backend::close);
  }

  private double kept() {
    return site.controller.metric("rollcall_instances_kept");
  }

  private void endure(Duration period) {
    throughout(period, () -> assertThat(senders).allMatch(each -> each.handle().isAlive()));
  }
}
