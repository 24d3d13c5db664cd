package dev.rollcall.api.status;

import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;

/** Logs one line for each change to the catalog, and counts them. */
@Component
final class ChangeJournal implements Looping, AutoCloseable {

  private static final Logger log = LoggerFactory.getLogger(ChangeJournal.class);
  private static final int MAX_UNLOGGED = 100_000;

  private final Counter added;
  private final Counter changed;
  private final Counter removed;

  // A log can block, and every write waits for the catalog's subscribers, so a loop does the
  // logging.
  private final Queue<Change> unlogged = new LinkedBlockingQueue<>(MAX_UNLOGGED);
  private final AtomicLong skipped = new AtomicLong();
  private final Loop loop = new Loop("Logging changes", this::logAll);
  private final Disposable subscription;

  ChangeJournal(Catalog catalog, MeterRegistry meters) {
    this.added = meters.counter("rollcall.instance.changes", "kind", "added");
    this.changed = meters.counter("rollcall.instance.changes", "kind", "changed");
    this.removed = meters.counter("rollcall.instance.changes", "kind", "removed");
    // The first snapshot is a starting point, not news.
    this.subscription =
        catalog.snapshots().skip(1).subscribe(snapshot -> snapshot.changes().forEach(this::note));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public void close() {
    subscription.dispose();
    logAll();
  }

  private void note(Change change) {
    (change.after() == null ? removed : change.before() == null ? added : changed).increment();
    if (!unlogged.offer(change)) {
      skipped.incrementAndGet();
    }
    loop.wake();
  }

  private Duration logAll() {
    for (Change change = unlogged.poll(); change != null; change = unlogged.poll()) {
      logLine(change);
      loop.noteProgress();
    }
    long count = skipped.getAndSet(0);
    if (count > 0) {
      log.warn("The log was too slow, and lacks {} changes", count);
    }
    return ofMinutes(1);
  }

  private static void logLine(Change change) {
    Instance now = change.after();
    if (now == null) {
      log.info("{} left", change.key());
      return;
    }
    log.info(
        "{} {}: {} port {}, {}, health {}{}{}",
        change.key(),
        change.before() == null ? "joined" : "changed",
        now.endpoint().host(),
        now.endpoint().port(),
        now.effectiveStatus(),
        now.health(),
        now.kept() == null ? "" : ", kept (" + now.kept().cause() + ")",
        now.maintenance().stream()
            .map(entry -> ", in maintenance " + entry.name())
            .collect(joining()));
  }
}
