package dev.rollcall.core.simulation;

import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** etcd's data and its rules. {@link StoreContractTest} holds it to a real one. */
final class FakeEtcd {
  private static final int PAGE_SIZE = 2000;

  /** What one revision wrote, and what those keys held before. */
  private record Commit(long revision, List<KeyValue> changes, Map<String, KeyValue> replaced) {}

  record Backup(NavigableMap<String, KeyValue> keys, Map<Long, Long> ttls, long revision) {}

  /** A watch. It is told of each commit, or that it has ended. */
  record Watcher(Consumer<List<KeyValue>> onChanges, Runnable onEnd) {}

  boolean full;

  /** Is told of each transaction that is about to be applied. */
  Consumer<Txn> observer = txn -> {};

  private final VirtualTime time;
  private final List<Commit> log = new ArrayList<>();
  private final Set<Watcher> watchers = new LinkedHashSet<>();
  private final Map<Long, Long> leaseEnds = new TreeMap<>();
  private NavigableMap<String, KeyValue> keys = new TreeMap<>();
  private Map<Long, Long> ttls = new TreeMap<>();
  private long revision = 1;
  private long compacted;
  private long lastLease;
  private boolean down;

  FakeEtcd(VirtualTime time) {
    this.time = time;
    expireLeases();
  }

  boolean isDown() {
    return down;
  }

  KeyValue get(String key) {
    return keys.get(key);
  }

  Collection<KeyValue> below(String prefix) {
    return keys.subMap(prefix, prefix + Character.MAX_VALUE).values();
  }

  Store.Page range(String from, String to, long at) {
    if (at != Store.NEWEST && (at < compacted || at > revision)) {
      throw StoreException.unavailable("required revision has been compacted, or is to come");
    }
    NavigableMap<String, KeyValue> found = new TreeMap<>(keys.subMap(from, to));
    for (int index = log.size() - 1;
        at != Store.NEWEST && index >= 0 && log.get(index).revision() > at;
        index--) {
      log.get(index)
          .replaced()
          .forEach(
              (key, old) -> {
                if (key.compareTo(from) >= 0 && key.compareTo(to) < 0) {
                  found.compute(key, (same, newer) -> old);
                }
              });
    }
    return new Store.Page(
        revision, found.values().stream().limit(PAGE_SIZE).toList(), found.size() > PAGE_SIZE);
  }

  /** Null if a condition fails. */
  Long commit(Txn txn) {
    if (txn.operations().size() > Store.MAX_OPERATIONS
        || txn.conditions().size() > Store.MAX_OPERATIONS) {
      throw StoreException.unavailable("too many operations");
    }
    if (txn.operations().stream().anyMatch(each -> each.value() != null)) {
      requireRoom();
    }
    if (!txn.conditions().stream().allMatch(this::holds)) {
      return null;
    }
    if (txn.operations().stream()
        .anyMatch(each -> each.lease() != 0 && !ttls.containsKey(each.lease()))) {
      throw StoreException.unavailable("requested lease not found");
    }
    observer.accept(txn);
    apply(txn.operations());
    return revision;
  }

  void watch(long after, Watcher watcher) {
    if (after + 1 < compacted) {
      watcher.onEnd().run();
      return;
    }
    log.stream()
        .filter(each -> each.revision() > after)
        .forEach(each -> watcher.onChanges().accept(each.changes()));
    watchers.add(watcher);
  }

  void unwatch(Watcher watcher) {
    watchers.remove(watcher);
  }

  long grant(Duration ttl) {
    requireRoom();
    ttls.put(++lastLease, ttl.toMillis());
    renew(lastLease);
    return lastLease;
  }

  boolean renew(long lease) {
    if (ttls.containsKey(lease)) {
      leaseEnds.put(lease, time.millis() + ttls.get(lease));
    }
    return ttls.containsKey(lease);
  }

  void revoke(long lease) {
    if (ttls.remove(lease) == null) {
      throw StoreException.unavailable("requested lease not found");
    }
    leaseEnds.remove(lease);
    apply(
        keys.values().stream()
            .filter(each -> each.lease() == lease)
            .map(each -> Txn.delete(each.key()))
            .toList());
  }

  void compact(long at) {
    compacted = Math.max(compacted, at);
  }

  void stop() {
    down = true;
    List.copyOf(watchers).forEach(each -> each.onEnd().run());
    watchers.clear();
  }

  /** Every lease gets its whole TTL again. */
  void start() {
    down = false;
    leaseEnds.clear();
    ttls.keySet().forEach(this::renew);
  }

  Backup backUp() {
    return new Backup(new TreeMap<>(keys), new TreeMap<>(ttls), revision);
  }

  /** Takes a stopped etcd back to a backup. */
  void restore(Backup backup, long revisionBump) {
    keys = new TreeMap<>(backup.keys());
    ttls = new TreeMap<>(backup.ttls());
    revision = backup.revision() + revisionBump;
    compacted = revision;
    log.clear();
  }

  void wipe() {
    restore(new Backup(new TreeMap<>(), Map.of(), 1), 0);
  }

  private void requireRoom() {
    if (full) {
      throw new StoreException(StoreException.Kind.FULL, "etcd is full", null);
    }
  }

  private boolean holds(Txn.Condition condition) {
    KeyValue found =
        keys.getOrDefault(condition.key(), new KeyValue("", ByteString.EMPTY, 0, 0, 0));
    return switch (condition.kind()) {
      case REVISION_IS -> found.revision() == condition.number();
      case REVISION_AT_MOST -> found.revision() <= condition.number();
      case VERSION_AT_LEAST -> found.version() >= condition.number();
    };
  }

  private void apply(List<Txn.Operation> operations) {
    Commit commit = new Commit(revision + 1, new ArrayList<>(), new HashMap<>());
    for (Txn.Operation each : operations) {
      KeyValue old = keys.get(each.key());
      if (each.value() != null) {
        KeyValue next =
            new KeyValue(
                each.key(),
                each.value(),
                commit.revision(),
                old == null ? 1 : old.version() + 1,
                each.lease());
        keys.put(each.key(), next);
        commit.changes().add(next);
      } else if (keys.remove(each.key()) != null) {
        commit.changes().add(new KeyValue(each.key(), ByteString.EMPTY, commit.revision(), 0, 0));
      }
      commit.replaced().put(each.key(), old);
    }
    if (!commit.changes().isEmpty()) {
      revision++;
      log.add(commit);
      List.copyOf(watchers).forEach(each -> each.onChanges().accept(commit.changes()));
    }
  }

  private void expireLeases() {
    if (!down) {
      Maps.filterValues(new TreeMap<>(leaseEnds), end -> end <= time.millis())
          .keySet()
          .forEach(this::revoke);
    }
    time.after(500, this::expireLeases);
  }
}
