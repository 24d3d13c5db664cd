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
 * Turns what etcd says into snapshots. Only {@link #row} may be called without the mirror's lock.
 */
final class MirrorState {
  private static final Logger log = LoggerFactory.getLogger(MirrorState.class);

  private final Map<InstanceKey, Row> rows = new ConcurrentHashMap<>();

  private final List<Change> changes = new ArrayList<>();
  private final Set<String> controllers = new HashSet<>();
  private Services services = Services.NONE;
  private GatewayReport gateways = GatewayReport.NONE;
  private Revision revision = new Revision("", 0);
  private long position;

  Optional<Row> row(InstanceKey key) {
    return Optional.ofNullable(rows.get(key));
  }

  int instanceCount() {
    return rows.size();
  }

  /** The revision of the last event. Unlike a snapshot's, it moves with every key. */
  Revision position() {
    return new Revision(revision.epoch(), position);
  }

  /** Replaces the state with a listing. Changes nothing if the listing fails midway. */
  void load(Revision listedAt, Stream<KeyValue> keys) {
    boolean sameEpoch = listedAt.epoch().equals(revision.epoch());
    Map<InstanceKey, Row> listed = new HashMap<>();
    List<KeyValue> others = new ArrayList<>();
    keys.forEach(
        stored ->
            skippingUnreadable(
                stored,
                () ->
                    Keys.asInstance(stored.getKey())
                        .ifPresentOrElse(
                            key -> listed.put(key, reuseOrDecode(key, stored, sameEpoch)),
                            () -> others.add(stored))));
    for (InstanceKey key : List.copyOf(rows.keySet())) {
      if (!listed.containsKey(key)) {
        remove(key);
      }
    }
    listed.values().forEach(this::put);
    revision = listedAt;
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

  /** Gives a snapshot that holds the changes since the last one. */
  Snapshot snapshot(boolean connected) {
    List<Change> recent = List.copyOf(changes);
    changes.clear();
    services = services.with(recent);
    Freshness freshness = connected ? Freshness.CURRENT : Freshness.DISCONNECTED;
    return new Snapshot(revision, freshness, services, recent, gateways, Set.copyOf(controllers));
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
    Instance before = old == null ? null : old.instance();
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
