package dev.rollcall.core.writer;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import java.util.Collection;
import java.util.List;
import reactor.core.publisher.Mono;

/** Changes the history. A write to an instance needs none of this: it stores its own events. */
public final class Journal {
  private final Store store;

  public Journal(Store store) {
    this.store = store;
  }

  public Mono<Void> add(List<Event> events) {
    return store.commitAll(events.stream().map(StoredEvent::put).toList());
  }

  public Mono<Void> remove(Collection<Entry> entries) {
    return store.commitAll(
        entries.stream().map(entry -> Txn.delete(Keys.HISTORY + entry.name())).toList());
  }
}
