package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Snapshot.Freshness;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.watch.WatchEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what etcd says into snapshots. Only {@link #row} may be called while another thread writes.
 */
final class MirrorState {
  private static final Logger log = LoggerFactory.getLogger(MirrorState.class);

  /** A listing, decoded. */
  record Listed(Revision revision, Map<InstanceKey, Row> rows, List<KeyValue> others) {
    /** When a key that is not an instance's was last written; 0 if there is none. */
    long revisionOf(ByteSequence key) {
      return others.stream()
          .filter(stored -> stored.getKey().equals(key))
          .mapToLong(KeyValue::getModRevision)
          .sum();
    }
  }

  private final Map<InstanceKey, Row> rows = new ConcurrentHashMap<>();
  private final Set<InstanceKey> unwitnessed = ConcurrentHashMap.newKeySet();
  private final List<Change> changes = new ArrayList<>();
  private final Map<InstanceKey, Long> departures = new HashMap<>();
  private final Map<InstanceKey, Revision> expired = new HashMap<>();
  private final Set<InstanceKey> deleted = new HashSet<>();
  private final Map<String, Controllers.Role> controllers = new HashMap<>();
  private final Map<String, Maintenance> entries = new HashMap<>();
  private Maintenances maintenance = Maintenances.NONE;
  private boolean entriesChanged;
  private boolean missedEvents;
  private Services services = Services.NONE;
  private GatewayReport gateways = GatewayReport.NONE;
  private Revision revision = new Revision("", 0);
  private long position;

  Optional<Row> row(InstanceKey key) {
    return Optional.ofNullable(rows.get(key));
  }

  List<Row> withoutWitness() {
    return unwitnessed.stream()
        .flatMap(key -> row(key).stream())
        .filter(row -> row.lease() != 0)
        .toList();
  }

  Maintenances maintenance() {
    return maintenance;
  }

  int instanceCount() {
    return rows.size();
  }

  /** The revision of the last event. Unlike a snapshot's, it moves with every key. */
  Revision position() {
    return new Revision(revision.epoch(), position);
  }

  /** Decodes a listing, and changes nothing. */
  Listed read(Revision listedAt, Stream<KeyValue> keys) {
    boolean sameEpoch = listedAt.epoch().equals(revision.epoch());
    Listed listed = new Listed(listedAt, new HashMap<>(), new ArrayList<>());
    keys.forEach(
        stored ->
            skippingUnreadable(
                stored,
                () ->
                    Keys.asInstance(stored.getKey())
                        .ifPresentOrElse(
                            key -> listed.rows().put(key, reuseOrDecode(key, stored, sameEpoch)),
                            () -> listed.others().add(stored))));
    return listed;
  }

  /** Whether the events so far account for every departure and delete that a listing shows. */
  boolean explains(Listed listed) {
    return listed.rows().keySet().containsAll(rows.keySet())
        && listed.revisionOf(Keys.TOMBSTONE) <= position;
  }

  /** Replaces the state with a listing. */
  void load(Listed listed) {
    missedEvents |= !explains(listed);
    for (InstanceKey key : List.copyOf(rows.keySet())) {
      if (!listed.rows().containsKey(key)) {
        remove(key);
      }
    }
    listed.rows().values().forEach(this::put);
    unwitnessed.addAll(rows.keySet());
    controllers.clear();
    entries.clear();
    entriesChanged = true;
    gateways = GatewayReport.NONE;
    revision = listed.revision();
    position = revision.number();
    listed.others().forEach(stored -> skippingUnreadable(stored, () -> applyOther(stored, true)));
  }

  void apply(WatchEvent event) {
    KeyValue stored = event.getKeyValue();
    boolean present = event.getEventType() == WatchEvent.EventType.PUT;
    position = Math.max(position, stored.getModRevision());
    skippingUnreadable(
        stored,
        () -> {
          Optional<InstanceKey> key = Keys.asInstance(stored.getKey());
          boolean tombstone = stored.getKey().equals(Keys.TOMBSTONE);
          if (key.isPresent() || tombstone || movesRevision(stored.getKey())) {
            revision = position();
          }
          if (tombstone) {
            Keys.asInstance(stored.getValue()).ifPresent(deleted::add);
          } else if (key.isEmpty()) {
            applyOther(stored, present);
          } else if (present) {
            put(Row.decode(key.get(), stored));
          } else {
            remove(key.get());
          }
        });
  }

  /** Gives what has changed since the last call. */
  Mirrored take(boolean connected) {
    List<Change> recent = List.copyOf(changes);
    services = services.with(recent);
    if (entriesChanged) {
      maintenance = new Maintenances(entries);
      entriesChanged = false;
    }
    Freshness freshness = connected ? Freshness.CURRENT : Freshness.DISCONNECTED;
    Snapshot snapshot =
        new Snapshot(
            revision,
            freshness,
            services,
            recent,
            Map.of(),
            maintenance,
            gateways,
            new Controllers(controllers));
    Mirrored taken = new Mirrored(snapshot, Map.copyOf(expired), Set.copyOf(deleted), missedEvents);
    changes.clear();
    expired.clear();
    deleted.clear();
    departures.clear();
    missedEvents = false;
    return taken;
  }

  /** Whether a writer waits for a snapshot that shows this key, which is not an instance's. */
  private static boolean movesRevision(ByteSequence key) {
    return key.equals(Keys.BARRIER) || Keys.asMaintenance(key).isPresent();
  }

  /** Revisions start over with each epoch, so only within one does an equal one mean no change. */
  private Row reuseOrDecode(InstanceKey key, KeyValue stored, boolean sameEpoch) {
    return row(key)
        .filter(known -> sameEpoch && known.modRevision() == stored.getModRevision())
        .orElseGet(() -> Row.decode(key, stored));
  }

  private void put(Row row) {
    InstanceKey key = row.instance().key();
    Row old = rows.put(key, row);
    if (old == null || old.lease() != row.lease()) {
      unwitnessed.add(key);
    }
    expired.remove(key);
    deleted.remove(key);
    Instance before = old == null ? null : old.instance();
    if (!row.instance().equals(before)) {
      changes.add(new Change(key, before, row.instance()));
    }
  }

  private void remove(InstanceKey key) {
    Row old = rows.remove(key);
    unwitnessed.remove(key);
    if (old != null) {
      changes.add(new Change(key, old.instance(), null));
      departures.put(key, position);
    }
  }

  private void applyOther(KeyValue stored, boolean present) {
    if (stored.getKey().equals(Keys.GATEWAYS)) {
      gateways = present ? Values.decodeReport(stored.getValue()) : GatewayReport.NONE;
    }
    Keys.asWitness(stored.getKey()).ifPresent(present ? unwitnessed::remove : this::loseWitness);
    Keys.asMaintenance(stored.getKey())
        .ifPresent(
            name -> {
              entries.compute(
                  name,
                  (same, old) ->
                      present ? Values.decodeMaintenance(name, stored.getValue()) : null);
              entriesChanged = true;
            });
    Keys.asController(stored.getKey())
        .ifPresent(
            name ->
                controllers.compute(
                    name, (same, old) -> present ? Values.decodeRole(stored.getValue()) : null));
  }

  /**
   * A lease that ends takes an instance's key and then its witness, in one revision. A delete takes
   * the key alone, also when release 0.1.0 makes it.
   */
  private void loseWitness(InstanceKey key) {
    if (rows.containsKey(key)) {
      unwitnessed.add(key);
    } else if (departures.getOrDefault(key, 0L) == position) {
      expired.put(key, new Revision(revision.epoch(), position - 1));
    }
  }

  /** One key that someone edited by hand must not stop the registry. */
  static void skippingUnreadable(KeyValue stored, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      log.warn("Skipping the unreadable key {}: {}", stored.getKey().toString(UTF_8), e.toString());
    }
  }
}
