package dev.rollcall.core.writer;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.Journal;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import java.util.Collection;
import java.util.List;
import reactor.core.publisher.Mono;

/** Writes one key for each event. */
public final class JournalWriter implements Journal {
  private final Store store;

  public JournalWriter(Store store) {
    this.store = store;
  }

  @Override
  public Mono<Void> add(List<Event> events) {
    return store.commitAll(events.stream().map(StoredEvent::put).toList());
  }

  @Override
  public Mono<Void> remove(Collection<Entry> entries) {
    return store.commitAll(
        entries.stream().map(entry -> Txn.delete(Keys.HISTORY + entry.name())).toList());
  }
}
