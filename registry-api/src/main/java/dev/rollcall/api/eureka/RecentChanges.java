package dev.rollcall.api.eureka;

import static java.time.Duration.ofMinutes;
import static java.util.Comparator.comparing;

import dev.rollcall.api.eureka.InstanceDocument.Action;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The latest change to each instance in the last three minutes, with the snapshot that they lead
 * to.
 *
 * <p>After a start or an outage this replica may have missed changes, so it lists every instance as
 * changed. A client that still holds a removed one then finds that the hash differs, and fetches
 * all.
 */
final class RecentChanges {
  private static final Duration RETENTION = ofMinutes(3);

  /** One instance's latest change. */
  record Entry(Instance instance, Action action, Instant at) {
    String service() {
      return instance.key().service();
    }
  }

  /** The same object until its content changes. */
  record Delta(Snapshot snapshot, List<Entry> oldestFirst) {

    /**
     * Deletions go last. On meeting a new application, Eureka's Java client takes all of its
     * instances from the delta, which would bring back one that it had just deleted.
     */
    List<Entry> entries() {
      return oldestFirst.stream()
          .sorted(comparing(entry -> entry.action == Action.DELETED))
          .toList();
    }
  }

  private final SteadyClock clock;
  private final Map<InstanceKey, Entry> oldestFirst = new LinkedHashMap<>();
  private @Nullable Snapshot snapshot;
  private @Nullable Delta delta;

  RecentChanges(SteadyClock clock) {
    this.clock = clock;
  }

  synchronized void accept(Snapshot next) {
    Instant now = clock.instant();
    for (Change change : next.changes()) {
      Instance after = change.after();
      if (after != null) {
        add(new Entry(after, change.before() == null ? Action.ADDED : Action.MODIFIED, now));
      } else if (change.before() != null) {
        add(new Entry(change.before(), Action.DELETED, now));
      }
    }
    if (snapshot == null || snapshot.isStale()) {
      next.services().instances().forEach(instance -> add(new Entry(instance, Action.ADDED, now)));
    }
    snapshot = next;
    forgetOld();
  }

  synchronized Optional<Delta> delta() {
    forgetOld();
    if (delta == null && snapshot != null) {
      delta = new Delta(snapshot, List.copyOf(oldestFirst.values()));
    }
    return Optional.ofNullable(delta);
  }

  private void add(Entry entry) {
    oldestFirst.remove(entry.instance.key());
    oldestFirst.put(entry.instance.key(), entry);
    delta = null;
  }

  private void forgetOld() {
    Instant limit = clock.instant().minus(RETENTION);
    for (var entries = oldestFirst.values().iterator();
        entries.hasNext() && entries.next().at.isBefore(limit); ) {
      entries.remove();
      delta = null;
    }
  }
}
