package dev.rollcall.core.mirror;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the history in memory, where it can be searched and outlasts an outage of etcd. */
public final class History implements Follower {
  private volatile Map<String, Entry> byKey = new ConcurrentHashMap<>();

  /** A live view, in no order. It is as new as the catalog. */
  public Collection<Entry> entries() {
    return Collections.unmodifiableCollection(byKey.values());
  }

  @Override
  public String prefix() {
    return Keys.HISTORY;
  }

  @Override
  public void load(List<KeyValue> keys, Revision revision) {
    Map<String, Entry> found = new ConcurrentHashMap<>();
    keys.forEach(stored -> apply(found, stored));
    byKey = found;
  }

  @Override
  public void apply(List<KeyValue> changes) {
    changes.stream()
        .filter(change -> change.key().startsWith(Keys.HISTORY))
        .forEach(change -> apply(byKey, change));
  }

  private static void apply(Map<String, Entry> entries, KeyValue change) {
    entries.compute(
        change.key(),
        (key, old) -> change.isDeleted() ? null : change.decode(StoredEvent::decode).orElse(null));
  }
}
