package dev.rollcall.core.etcd;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The policy for a wiped or restored etcd. An instance that etcd lost with its epoch is a former
 * instance, and stays in the catalog until it registers again or has had time to.
 */
final class FormerInstances {

  private static final Logger log = LoggerFactory.getLogger(FormerInstances.class);

  private final Clock clock;
  private final Map<InstanceKey, Instant> deadlines = new HashMap<>();
  private String epoch = "";
  private Services shown = Services.NONE;

  FormerInstances(Clock clock) {
    this.clock = clock;
  }

  /** Whether the next snapshot will drop a former instance, even if etcd has not changed. */
  boolean hasExpired() {
    return !expired().isEmpty();
  }

  /** Takes each snapshot of etcd in turn, and gives it with the former instances added. */
  Snapshot addTo(Snapshot mirrored) {
    boolean lostHistory = !epoch.isEmpty() && !epoch.equals(mirrored.revision().epoch());
    epoch = mirrored.revision().epoch();
    if (!lostHistory && deadlines.isEmpty()) {
      shown = mirrored.services();
      return mirrored;
    }
    List<Change> changes = new ArrayList<>();
    for (Change change : mirrored.changes()) {
      if (lostHistory && change.after() == null) {
        hold(requireNonNull(change.before()));
      } else {
        asShown(change).ifPresent(changes::add);
      }
    }
    if (lostHistory) {
      log.warn(
          "etcd was wiped or restored; keeping {} instances until they can register again",
          deadlines.size());
    }
    // A disconnected snapshot repeats what was last known, so it drops no instance.
    if (!mirrored.isDisconnected()) {
      for (InstanceKey key : expired()) {
        deadlines.remove(key);
        changes.add(new Change(key, shown.instance(key).orElseThrow(), null));
      }
    }
    shown = deadlines.isEmpty() ? mirrored.services() : shown.with(changes);
    return new Snapshot(
        mirrored.revision(),
        deadlines.isEmpty() || mirrored.isDisconnected()
            ? mirrored.freshness()
            : Snapshot.Freshness.RECOVERING,
        shown,
        List.copyOf(changes),
        mirrored.gateways(),
        mirrored.controllers());
  }

  private void hold(Instance lost) {
    deadlines.put(
        lost.key(), clock.instant().plusSeconds(lost.registration().lifetime().resumeSeconds()));
  }

  /** A former instance that registers again is new to etcd, but not to the catalog's readers. */
  private Optional<Change> asShown(Change change) {
    if (deadlines.remove(change.key()) == null) {
      return Optional.of(change);
    }
    return shown
        .instance(change.key())
        .filter(before -> !before.equals(change.after()))
        .map(before -> new Change(change.key(), before, change.after()));
  }

  private List<InstanceKey> expired() {
    Instant now = clock.instant();
    return List.copyOf(Maps.filterValues(deadlines, now::isAfter).keySet());
  }
}
