package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Snapshot.Freshness;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.watch.WatchEvent;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what etcd says into snapshots. Only {@link #row} may be called without the mirror's lock.
 */
final class MirrorState {
  private static final Logger log = LoggerFactory.getLogger(MirrorState.class);

  private final Clock clock;
  private final Map<InstanceKey, Row> rows = new ConcurrentHashMap<>();

  /** Instances of an earlier epoch that have not registered again, and when to give up on each. */
  private final Map<InstanceKey, Instant> former = new HashMap<>();

  private final List<Change> changes = new ArrayList<>();
  private final Set<String> controllers = new HashSet<>();
  private Services services = Services.NONE;
  private GatewayReport gateways = GatewayReport.NONE;
  private Revision revision = new Revision("", 0);
  private long position;

  MirrorState(Clock clock) {
    this.clock = clock;
  }

  Optional<Row> row(InstanceKey key) {
    return Optional.ofNullable(rows.get(key));
  }

  /** How far this state has followed etcd, counting every key. */
  Revision position() {
    return new Revision(revision.epoch(), position);
  }

  /** Replaces the state with a listing. Changes nothing if the listing fails midway. */
  void load(Listing listing) {
    boolean newEpoch = !listing.revision().epoch().equals(revision.epoch());
    Map<InstanceKey, Row> listed = new HashMap<>();
    List<KeyValue> others = new ArrayList<>();
    listing.forEach(
        stored ->
            skippingUnreadable(
                stored,
                () ->
                    Keys.asInstance(stored.getKey())
                        .ifPresentOrElse(
                            key ->
                                listed.put(
                                    key,
                                    row(key)
                                        .filter(
                                            known ->
                                                !newEpoch
                                                    && known.modRevision()
                                                        == stored.getModRevision())
                                        .orElseGet(() -> Row.decode(key, stored))),
                            () -> others.add(stored))));

    if (newEpoch) {
      keepFormerInstances();
    }
    for (InstanceKey key : List.copyOf(rows.keySet())) {
      if (!listed.containsKey(key)) {
        remove(key);
      }
    }
    listed.values().forEach(this::put);
    revision = listing.revision();
    position = revision.number();
    controllers.clear();
    gateways = GatewayReport.NONE;
    others.forEach(stored -> skippingUnreadable(stored, () -> applyOther(stored, true)));
  }

  void apply(WatchEvent event) {
    KeyValue stored = event.getKeyValue();
    boolean present = event.getEventType() == WatchEvent.EventType.PUT;
    position = Math.max(position, stored.getModRevision());
    skippingUnreadable(
        stored,
        () -> {
          Optional<InstanceKey> key = Keys.asInstance(stored.getKey());
          if (key.isPresent() || stored.getKey().equals(Keys.BARRIER)) {
            revision = position();
          }
          if (key.isEmpty()) {
            applyOther(stored, present);
          } else if (present) {
            put(Row.decode(key.get(), stored));
          } else {
            remove(key.get());
          }
        });
  }

  /** Drops the former instances whose time is up, and tells whether there were any. */
  boolean expireFormerInstances() {
    Instant now = clock.instant();
    List<InstanceKey> expired =
        former.keySet().stream().filter(key -> now.isAfter(former.get(key))).toList();
    for (InstanceKey key : expired) {
      former.remove(key);
      changes.add(new Change(key, services.instance(key).orElse(null), null));
    }
    return !expired.isEmpty();
  }

  /** Gives a snapshot that holds the changes since the last one. */
  Snapshot snapshot(boolean connected) {
    List<Change> recent = List.copyOf(changes);
    changes.clear();
    services = services.with(recent);
    Freshness freshness =
        !connected
            ? Freshness.DISCONNECTED
            : former.isEmpty() ? Freshness.CURRENT : Freshness.RECOVERING;
    return new Snapshot(revision, freshness, services, recent, gateways, Set.copyOf(controllers));
  }

  private void keepFormerInstances() {
    if (!revision.epoch().isEmpty()) {
      log.warn(
          "etcd was wiped or restored; keeping {} instances until they can register again",
          rows.size());
    }
    Instant now = clock.instant();
    rows.forEach(
        (key, row) ->
            former.put(
                key, now.plusSeconds(row.instance().registration().lifetime().resumeSeconds())));
    rows.clear();
  }

  private void put(Row row) {
    InstanceKey key = row.instance().key();
    Row old = rows.put(key, row);
    Instance before =
        former.remove(key) != null
            ? services.instance(key).orElse(null)
            : old == null ? null : old.instance();
    if (!row.instance().equals(before)) {
      changes.add(new Change(key, before, row.instance()));
    }
  }

  private void remove(InstanceKey key) {
    Row old = rows.remove(key);
    if (old != null) {
      changes.add(new Change(key, old.instance(), null));
    }
  }

  private void applyOther(KeyValue stored, boolean present) {
    if (stored.getKey().equals(Keys.GATEWAYS)) {
      gateways = present ? Values.decodeReport(stored.getValue()) : GatewayReport.NONE;
    }
    Keys.asController(stored.getKey()).ifPresent(present ? controllers::add : controllers::remove);
  }

  /** One key that someone edited by hand must not stop the registry. */
  private static void skippingUnreadable(KeyValue stored, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      log.warn("Skipping the unreadable key {}: {}", stored.getKey().toString(UTF_8), e.toString());
    }
  }
}
