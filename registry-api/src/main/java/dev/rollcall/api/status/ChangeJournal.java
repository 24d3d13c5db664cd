package dev.rollcall.api.status;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;

/** Logs one line for each change to the catalog, and counts them. */
@Component
final class ChangeJournal implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ChangeJournal.class);

  private final Counter added;
  private final Counter changed;
  private final Counter removed;
  private final Disposable subscription;

  ChangeJournal(Catalog catalog, MeterRegistry meters) {
    this.added = meters.counter("rollcall.instance.changes", "kind", "added");
    this.changed = meters.counter("rollcall.instance.changes", "kind", "changed");
    this.removed = meters.counter("rollcall.instance.changes", "kind", "removed");
    // The first snapshot is a starting point, not news.
    this.subscription =
        catalog.snapshots().skip(1).subscribe(snapshot -> snapshot.changes().forEach(this::record));
  }

  @Override
  public void close() {
    subscription.dispose();
  }

  private void record(Change change) {
    Instance now = change.after();
    if (now == null) {
      removed.increment();
      log.info("{} left", change.key());
      return;
    }
    (change.before() == null ? added : changed).increment();
    log.info(
        "{} {}: {} port {}, {}, health {}",
        change.key(),
        change.before() == null ? "joined" : "changed",
        now.endpoint().host(),
        now.endpoint().port(),
        now.effectiveStatus(),
        now.health());
  }
}
