package dev.rollcall.api.history;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.StoreException;
import dev.rollcall.core.history.Departures;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.History;
import dev.rollcall.core.history.Journal;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;

/** Adds an event for each instance that leaves without one. Every replica does, to no harm. */
@Component
final class DepartureRecorder implements AutoCloseable {
  private static final int MAX_WAITING = 100_000;

  /** Each round reads the whole history, so departures that come together share one. */
  private static final Duration PAUSE = ofMillis(200);

  private final Catalog catalog;
  private final History history;
  private final Journal journal;
  private final Clock clock;
  private final Queue<Departures.Seen> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final Loop loop = new Loop("Recording departures", this::round);
  private final Disposable subscription;
  private boolean started;

  DepartureRecorder(
      Catalog catalog, History history, Journal journal, Clock clock, Supervisor supervisor) {
    this.catalog = catalog;
    this.history = history;
    this.journal = journal;
    this.clock = clock;
    this.subscription = catalog.snapshots().subscribe(this::note);
    supervisor.supervise(loop);
  }

  @Override
  public void close() {
    subscription.dispose();
  }

  private void note(Snapshot snapshot) {
    for (Change change : snapshot.changes()) {
      // One that is already back has a later event, which would hide that of its delete.
      if (change.after() == null && snapshot.services().instance(change.key()).isEmpty()) {
        waiting.offer(
            new Departures.Seen(
                change, snapshot.revision().number(), Instant.ofEpochMilli(clock.millis())));
        loop.wake();
      }
    }
  }

  private Duration round() throws InterruptedException {
    if (!catalog.isLoaded()
        || catalog.snapshot().isDisconnected()
        || (started && waiting.isEmpty())) {
      return ofSeconds(1);
    }
    Snapshot snapshot = catalog.snapshot();
    List<Departures.Seen> seen = List.copyOf(waiting);
    history.catchUp().block();
    Departures departures = new Departures(history.entries());
    Map<String, Event> events =
        new HashMap<>(
            started
                ? Map.of()
                : departures.vanished(snapshot, Instant.ofEpochMilli(clock.millis())));
    events.putAll(departures.untold(seen));
    // The history gives way to a full etcd: waiting for room would only add to the backlog.
    journal.addOnce(events).onErrorComplete(DepartureRecorder::isFull).block();
    seen.forEach(recorded -> waiting.remove());
    started = true;
    Thread.sleep(PAUSE.toMillis());
    return Duration.ZERO;
  }

  private static boolean isFull(Throwable failure) {
    return failure instanceof StoreException store && store.kind() == StoreException.Kind.FULL;
  }
}
