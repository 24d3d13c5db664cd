package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Decides when to reconcile a pool's file: at once after a quiet spell, less often in a burst, and
 * on a timer.
 */
final class PublishLoop {
  private static final Duration RECHECK_INTERVAL = ofSeconds(2);

  private final String pool;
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
      String pool,
      Reconciler reconciler,
      Leadership leadership,
      List<PublicationListener> listeners,
      SteadyClock clock,
      MeterRegistry meters) {
    this.loop =
        new Loop("Publishing for the pool " + pool, leadership.only(this::round, this::standBy));
    this.pool = pool;
    this.reconciler = reconciler;

    this.listeners = listeners;
    this.clock = clock;
    this.writes =
        Counter.builder("rollcall.publications")
            .description("Files published; each reloads every gateway of the pool")
            .tag("pool", pool)
            .register(meters);
    this.failures =
        Counter.builder("rollcall.publication.failures")
            .description("Failed tries to publish")
            .tag("pool", pool)
            .register(meters);
  }

  Loop loop() {
    return loop;
  }

  /** Changes to the pool's own services set its pace. */
  void count(List<Change> recent) {
    changes.addAndGet(
        (int) recent.stream().filter(change -> reconciler.serves(change.key().service())).count());
  }

  void wake() {
    firstChange.compareAndSet(null, clock.instant());
    loop.wake();
  }

  private void standBy() {
    reconciler.standBy();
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
          listener ->
              listener.failed(pool, requireNonNullElse(e.getMessage(), e.toString()), since));
      throw e;
    }
    result.ifPresent(done -> listeners.forEach(listener -> listener.published(done.publication())));
    if (result.filter(Reconciler.Result::written).isPresent()) {
      writes.increment();
      pace = pace.after(merged, clock.instant());
      Thread.sleep(pace.pause().toMillis());
    }
    return reconciler.isInSlowStart() ? RECHECK_INTERVAL.dividedBy(4) : RECHECK_INTERVAL;
  }
}
