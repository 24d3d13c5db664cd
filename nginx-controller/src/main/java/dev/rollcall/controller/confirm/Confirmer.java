package dev.rollcall.controller.confirm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.publish.Publication;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Polls one pool's gateways, refreshes those that lag, and records how far they all are. */
final class Confirmer {
  private static final Duration BUSY_INTERVAL = ofMillis(100);
  private static final Duration IDLE_INTERVAL = ofSeconds(1);
  private static final Duration REFRESH_INTERVAL = ofMillis(500);

  private record Refresh(long generation, Instant at) {}

  private final Reporter reporter;
  private final Gateways gateways;

  private final SteadyClock clock;
  private final GatewayMetrics metrics;
  private final GatewayCounts counts;
  private final GatewayPoller poller;
  private final Progress progress = new Progress();
  private final Queue<Publication> incoming = new ConcurrentLinkedQueue<>();
  private final Map<String, Refresh> refreshes = new HashMap<>();
  private final Loop loop;
  private @Nullable Publication newest;
  private volatile long settledGeneration;
  private volatile boolean checksAccess;
  private volatile Revision confirmed = GatewayReport.NONE.confirmed();
  private volatile @Nullable String publishFailure;

  Confirmer(
      LocalPools.Pool pool,
      Reporter reporter,
      Leadership leadership,
      SteadyClock clock,
      MeterRegistry meters) {
    this.loop =
        new Loop("Confirming the pool " + pool.name(), leadership.only(this::round, this::standBy));
    this.reporter = reporter;
    this.gateways = pool.gateways();

    this.clock = clock;
    this.poller = new GatewayPoller(clock);
    this.metrics = new GatewayMetrics(pool.name(), meters, clock);
    this.counts = new GatewayCounts(pool.name(), meters);
  }

  Loop loop() {
    return loop;
  }

  Reporter reporter() {
    return reporter;
  }

  void published(Publication publication) {
    reporter.published(publication.generation());
    incoming.add(publication);
    publishFailure = null;
    metrics.failingSince(null);
    loop.wake();
  }

  void failed(String cause, Instant since) {
    publishFailure = "The controller cannot publish. " + cause;
    metrics.failingSince(since);
    loop.wake();
  }

  long settledGeneration() {
    return settledGeneration;
  }

  boolean checksAccess() {
    return checksAccess;
  }

  Revision confirmed() {
    return confirmed;
  }

  private void standBy() {
    reporter.standBy();
    incoming.clear();
    newest = null;
    publishFailure = null;
    metrics.standBy();
    counts.observed(Map.of());
  }

  private Duration round() {
    for (var next = incoming.poll(); next != null; next = incoming.poll()) {
      progress.published(next.generation(), next.revision());
      metrics.published(next);
      if (newest == null || newest.generation() != next.generation()) {
        // A file is confirmed only by a list of gateways from after it was published.
        gateways.doubt();
      }
      newest = next;
    }
    Publication target = newest;
    String failure = publishFailure;
    if (target == null) {
      if (failure != null) {
        reporter.record(reporter.progress().withProblem(failure), 0);
      }
      return IDLE_INTERVAL;
    }

    Map<String, Poll> polls = poller.poll(gateways.find());
    counts.observed(polls);
    checksAccess =
        polls.values().stream()
            .map(Poll::reading)
            .anyMatch(reading -> reading != null && Boolean.TRUE.equals(reading.checksAccess()));
    GatewayReport report = progress.observe(polls, gateways.problemWithNone());
    settledGeneration = progress.settledGeneration();
    confirmed = report.confirmed();
    metrics.observed(report);
    refreshLaggards(report);
    reporter.record(
        Optional.ofNullable(failure).map(report::withProblem).orElse(report), settledGeneration);
    boolean busy =
        report.gateways().stream()
            .anyMatch(
                each ->
                    each.reachable()
                        && (each.generation() != target.generation()
                            || each.reached() < target.revision().number()));
    return busy || poller.awaitsAnswer() ? BUSY_INTERVAL : IDLE_INTERVAL;
  }

  /**
   * A refresh can reach a gateway before the file does, so it is repeated while the gateway lags.
   */
  private void refreshLaggards(GatewayReport report) {
    long generation = report.publishedGeneration();
    List<String> lagging =
        report.gateways().stream()
            .filter(each -> each.reachable() && each.generation() != generation)
            .map(GatewayReport.Gateway::name)
            .toList();
    refreshes.keySet().retainAll(lagging);
    for (String name : lagging) {
      Refresh last = refreshes.get(name);
      Instant now = clock.instant();
      if (last == null
          || last.generation() != generation
          || now.isAfter(last.at().plus(REFRESH_INTERVAL))) {
        refreshes.put(name, new Refresh(generation, now));
        gateways.refresh(name);
        loop.noteProgress();
      }
    }
  }
}
