package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds instances in the catalog after etcd has lost them other than by a delete. After an outage
 * of etcd they stay until they have had time to return. At other times they stay just long enough
 * for the guard to decide whether to write them back, or for as long as it is at work on many.
 */
final class FormerInstances {
  static final Duration TIME_TO_DECIDE = ofMillis(1400);

  private static final Logger log = LoggerFactory.getLogger(FormerInstances.class);

  /**
   * The outage may have been this process's alone, and then no guard ends the hold on an expired
   * instance. This is still longer than the 30 s between a default Eureka client's heartbeats.
   */
  private static final Duration LONGEST_AFTER_EXPIRY = ofSeconds(35);

  private static final Revision UNKNOWN_HISTORY = new Revision("", 0);

  /**
   * A former instance stays until a time, which the guard can put off. A further outage of etcd
   * gives it its whole span again. Neither goes beyond the cap.
   */
  private record Hold(
      Instance instance, Instant until, Duration span, Instant cap, boolean inDoubt) {
    Instant end(Instant lastOutage, Rescues rescues) {
      Instant own = Comparators.max(until, lastOutage.plus(span));
      return Comparators.min(
          inDoubt ? own : Comparators.max(own, rescues.worthWaitingUntil(instance)), cap);
    }
  }

  private final SteadyClock clock;
  private final Contact contact;
  private final Duration cap;
  private final Rescues rescues = new Rescues();
  private final Map<InstanceKey, Hold> holds = new HashMap<>();

  /** When each instance that this process saw arrive will have shown that it sends heartbeats. */
  private final Map<InstanceKey, Instant> provenAt = new HashMap<>();

  private PMap<InstanceKey, Revision> lastStored = HashTreePMap.empty();
  private Services shown = Services.NONE;
  private @Nullable Snapshot inEtcd;

  FormerInstances(SteadyClock clock, Contact contact, Duration cap) {
    this.clock = clock;
    this.contact = contact;
    this.cap = cap;
  }

  /** Takes each snapshot of etcd in turn, and gives it with the former instances added. */
  Snapshot addTo(Mirrored mirrored) {
    Snapshot before = inEtcd;
    Snapshot next = mirrored.snapshot();
    inEtcd = next;
    if (before == null) {
      return show(next.changes());
    }
    if (mirrored.missedEvents()) {
      lastStored = HashTreePMap.from(Maps.transformValues(lastStored, known -> UNKNOWN_HISTORY));
    }
    boolean wiped = !before.revision().epoch().equals(next.revision().epoch());
    List<Change> changes = new ArrayList<>();
    for (Change change : next.changes()) {
      InstanceKey key = change.key();
      Instance was = release(key).orElse(change.before());
      Instance is = change.after();
      boolean lost = is == null && (wiped || mirrored.expired().containsKey(key));
      if (is != null) {
        noteArrival(was, is);
        noteMark(change.before(), is);
      } else if (lost) {
        is = hold(requireNonNull(was), wiped ? null : mirrored.expired().get(key));
      }
      if (!Objects.equals(was, is)) {
        changes.add(new Change(key, was, is, lost && is == null));
      }
    }
    mirrored
        .deleted()
        .forEach(key -> release(key).ifPresent(was -> changes.add(new Change(key, was, null))));
    if (wiped) {
      log.warn(
          "etcd was wiped or restored; keeping {} instances until they can register again",
          holds.size());
    }
    return show(changes);
  }

  /** Gives a former instance another TTL, and a snapshot if that changes what the catalog shows. */
  Optional<Snapshot> prolong(InstanceKey key, Doubt cause) {
    Hold old = holds.get(key);
    if (old == null) {
      return Optional.empty();
    }
    Instance kept = marked(old.instance(), cause);
    noteMark(old.instance(), kept);
    Instant until = Comparators.max(old.until(), clock.instant().plus(kept.lifetime().ttl()));
    holds.put(key, new Hold(kept, until, old.span(), old.cap(), true));
    return kept.equals(old.instance())
        ? Optional.empty()
        : Optional.of(show(List.of(new Change(key, old.instance(), kept))));
  }

  /** Lets go of those whose time is up. None leaves while etcd is out of reach. */
  Optional<Snapshot> endOverdue() {
    if (inEtcd == null || inEtcd.isDisconnected()) {
      return Optional.empty();
    }
    Instant now = clock.instant();
    Instant lastOutage = contact.lastOutage().orElse(Instant.MIN);
    List<Change> changes =
        holds.values().stream()
            .filter(hold -> now.isAfter(hold.end(lastOutage, rescues)))
            .map(hold -> Change.expiry(hold.instance()))
            .toList();
    changes.forEach(change -> release(change.key()));
    return changes.isEmpty() ? Optional.empty() : Optional.of(show(changes));
  }

  private void noteArrival(@Nullable Instance was, Instance is) {
    if (was == null || !was.lifetime().equals(is.lifetime())) {
      provenAt.put(is.key(), clock.instant().plus(is.lifetime().provenAge()));
    }
  }

  private void noteMark(@Nullable Instance was, Instance is) {
    Kept mark = is.kept();
    if (mark != null && (was == null || was.kept() == null)) {
      rescues.note(is, mark.cause(), clock.instant());
    }
  }

  /**
   * Gives the instance as the catalog will show it, or null if it leaves at once.
   *
   * @param expiredAfter null if the instance went in a wipe or a restore
   */
  private @Nullable Instance hold(Instance lost, @Nullable Revision expiredAfter) {
    Instant now = clock.instant();
    Duration toResume =
        Comparators.min(
            lost.lifetime().timeToResume(), expiredAfter == null ? cap : LONGEST_AFTER_EXPIRY);
    boolean inDoubt =
        expiredAfter == null
            || contact.lastOutage().filter(at -> now.isBefore(at.plus(toResume))).isPresent();
    if (!inDoubt && now.isBefore(provenAt.getOrDefault(lost.key(), Instant.MIN))) {
      return null;
    }
    Instance held = inDoubt ? marked(lost, Doubt.ETCD) : lost;
    Duration span = inDoubt ? toResume : TIME_TO_DECIDE;
    holds.put(lost.key(), new Hold(held, now.plus(span), span, now.plus(cap), inDoubt));
    lastStored = lastStored.plus(lost.key(), requireNonNullElse(expiredAfter, UNKNOWN_HISTORY));
    return held;
  }

  private Optional<Instance> release(InstanceKey key) {
    lastStored = lastStored.minus(key);
    return Optional.ofNullable(holds.remove(key)).map(Hold::instance);
  }

  private Instance marked(Instance instance, Doubt cause) {
    return instance.kept() != null ? instance : instance.withKept(new Kept(cause, clock.instant()));
  }

  private Snapshot show(List<Change> changes) {
    Snapshot base = requireNonNull(inEtcd);
    changes.stream()
        .filter(change -> change.after() == null)
        .map(Change::key)
        .forEach(provenAt::remove);
    shown = holds.isEmpty() ? base.services() : shown.with(changes);
    boolean recovering = !base.isDisconnected() && holds.values().stream().anyMatch(Hold::inDoubt);
    return new Snapshot(
        base.revision(),
        recovering ? Snapshot.Freshness.RECOVERING : base.freshness(),
        shown,
        List.copyOf(changes),
        lastStored,
        base.maintenance(),
        base.gateways(),
        base.controllers());
  }
}
