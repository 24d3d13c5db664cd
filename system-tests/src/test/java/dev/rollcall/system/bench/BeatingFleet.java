package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static dev.rollcall.system.rig.Waits.upTo;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A fleet that sends heartbeats, and answers at its addresses. */
final class BeatingFleet implements AutoCloseable {
  /** Several, since probes of one port would use up the local ports that can connect to it. */
  private static final int PORTS = 16;

  private static final int SAMPLES = 20;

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

  private void fallSilent() {
    senders.forEach(Child::close);
    senders.clear();
  }

  /** Takes the only replica away for a time, and checks that no instance is lost. */
  void surviveRegistryOutage(Duration time) {
    site.registry.process().kill();
    fallSilent();
    remainListed(time);
    System.out.printf("FIGURE shown as kept at the end of a registry outage: %.0f%n", kept());
    site.registry.process().start();
    site.registry.awaitReady();
    assertThat(site.registry.metric("rollcall_instances"))
        .as("listed at once")
        .isGreaterThanOrEqualTo(size);
    resume();
  }

  /** Stops every heartbeat for a time, and checks that no instance is lost. */
  void surviveCutOff(Duration time) {
    fallSilent();
    Stopwatch cut = Stopwatch.createStarted();
    // Until the last heartbeats have been posted.
    remainListed(ofSeconds(1));
    Map<Integer, Instant> ends =
        Maps.toMap(
            IntStream.range(0, SAMPLES).map(sample -> sample * size / SAMPLES).iterator(),
            number ->
                Instant.parse(instance(number).path("lastHeartbeat").asString())
                    .plusSeconds(ttlSeconds));
    List<Duration> delays = new ArrayList<>();
    for (var end : ends.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      upTo(ofMinutes(2)).until(() -> instance(end.getKey()).path("kept").asBoolean());
      delays.add(Duration.between(end.getValue(), Instant.now()));
    }
    figure("the end of a TTL to shown as kept", delays);
    remainListed(time.minus(cut.elapsed()));
    resume();
  }

  /** Sends heartbeats again, and checks that no instance has been lost. */
  private void resume() {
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

  private JsonNode instance(int number) {
    return site.api.instance(site.names.of(number), "i" + number);
  }

  private void remainListed(Duration time) {
    await()
        .pollInterval(Comparators.min(time, ofSeconds(4)))
        .during(time)
        .atMost(time.plusMinutes(1))
        .until(() -> site.controller.metric("rollcall_instances") >= size);
  }

  private double kept() {
    return site.controller.metric("rollcall_instances_kept");
  }

  private void endure(Duration period) {
    throughout(period, () -> assertThat(senders).allMatch(each -> each.handle().isAlive()));
  }
}
