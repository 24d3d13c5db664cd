package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.stereotype.Component;

/**
 * Decides when to reconcile: at once after a quiet spell, less often in a burst, and on a timer.
 */
@Component
final class PublishLoop implements Looping {
  private static final Duration RECHECK_INTERVAL = ofSeconds(2);

  private final Catalog catalog;
  private final Reconciler reconciler;

  private final List<PublicationListener> listeners;
  private final SteadyClock clock;
  private final Counter writes;
  private final Counter failures;
  private final Loop loop;
  private final AtomicInteger changes = new AtomicInteger();
  private final AtomicReference<Instant> firstChange = new AtomicReference<>();
  private Pace pace = Pace.QUIET;

  PublishLoop(
      Catalog catalog,
      Reconciler reconciler,
      Leadership leadership,
      List<PublicationListener> listeners,
      SteadyClock clock,
      MeterRegistry meters) {
    this.loop = new Loop("Publishing", leadership.only(this::round, this::standBy));
    this.catalog = catalog;
    this.reconciler = reconciler;

    this.listeners = listeners;
    this.clock = clock;
    this.writes =
        Counter.builder("rollcall.publications")
            .description("Files published; each reloads every gateway")
            .register(meters);
    this.failures =
        Counter.builder("rollcall.publication.failures")
            .description("Failed tries to publish")
            .register(meters);
    Gauge.builder("rollcall.controller.leader", () -> leadership.isLeader() ? 1 : 0)
        .description("1 on the controller that acts")
        .register(meters);
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @PostConstruct
  void start() {
    reconciler.onChange(this::wake);
    catalog
        .snapshots()
        .doOnNext(snapshot -> changes.addAndGet(snapshot.changes().size()))
        // Skips snapshots in which only the gateway report or the list of controllers changed.
        .distinctUntilChanged(
            snapshot -> List.of(snapshot.revision(), snapshot.services(), snapshot.isStale()))
        .subscribe(snapshot -> wake());
  }

  private void wake() {
    firstChange.compareAndSet(null, clock.instant());
    loop.wake();
  }

  private void standBy() {
    changes.set(0);
    firstChange.set(null);
  }

  private Duration round() throws InterruptedException {
    int merged = changes.getAndSet(0);
    Instant since = requireNonNullElse(firstChange.getAndSet(null), clock.instant());

    Optional<Reconciler.Result> result;
    try {
      result = reconciler.reconcile(since);
    } catch (RuntimeException e) {
      failures.increment();
      firstChange.set(since);
      listeners.forEach(
          listener -> listener.failed(requireNonNullElse(e.getMessage(), e.toString()), since));
      throw e;
    }
    result.ifPresent(done -> listeners.forEach(listener -> listener.published(done.publication())));
    if (result.filter(Reconciler.Result::written).isPresent()) {
      writes.increment();
      pace = pace.after(merged, clock.instant());
      Thread.sleep(pace.pause().toMillis());
    }
    return RECHECK_INTERVAL;
  }
}
