package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.StoreException;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.History;
import dev.rollcall.core.loop.Loop;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.watch.WatchEvent;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps the history in memory, where it can be searched and outlasts an outage of etcd. It has its
 * own watch and loop, so that the history can never hold up the mirror.
 */
final class HistoryCopy implements History {
  private static final Duration CHECK_INTERVAL = ofSeconds(1);
  private static final Duration CATCH_UP_PAUSE = ofMillis(10);

  private final Etcd etcd;
  private final Catalog catalog;
  private final Loop loop = new Loop("Following the history", this::round);
  private volatile @Nullable Map<String, Entry> byName;
  private volatile @Nullable Follower follower;
  private String epoch = "";

  HistoryCopy(Etcd etcd, Catalog catalog) {
    this.etcd = etcd;
    this.catalog = catalog;
  }

  Loop loop() {
    return loop;
  }

  @Override
  public Collection<Entry> entries() {
    Map<String, Entry> loaded = byName;
    if (loaded == null) {
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE, "The history has not been loaded from etcd yet", null);
    }
    return Collections.unmodifiableCollection(loaded.values());
  }

  @Override
  public Mono<Void> catchUp() {
    return Etcd.inTime(Listing.head(etcd).flatMap(head -> reach(head.number())));
  }

  private Mono<Void> reach(long revision) {
    return Mono.fromSupplier(() -> follower)
        .filter(current -> !current.hasEnded() && current.askFor(revision))
        .repeatWhenEmpty(tries -> tries.delayElements(CATCH_UP_PAUSE))
        .then();
  }

  /** The mirror finds out when etcd is lost or replaced, so this loop goes by the catalog. */
  private Duration round() {
    if (!catalog.isLoaded()) {
      return ofMillis(50);
    }
    Snapshot snapshot = catalog.snapshot();
    Follower current = follower;
    if (current != null && (snapshot.isDisconnected() || !isSound(current, snapshot.revision()))) {
      follower = null;
      current.stop();
    }
    if (follower == null && !snapshot.isDisconnected()) {
      load();
    }
    return follower == null ? ofMillis(100) : CHECK_INTERVAL;
  }

  private boolean isSound(Follower current, Revision known) {
    try {
      current.checkAgainst(known);
      return !current.hasEnded() && known.epoch().equals(epoch);
    } catch (StoreException silent) {
      return false;
    }
  }

  private void load() {
    Listing listing = Listing.open(etcd, new Revision("", 0));
    Map<String, Entry> found = new ConcurrentHashMap<>();
    listing.keys(Keys.HISTORY).forEach(stored -> apply(found, stored, true));
    byName = found;
    epoch = listing.revision().epoch();
    follower =
        new Follower(
            etcd,
            Keys.HISTORY,
            listing.revision().number(),
            events ->
                events.forEach(
                    event ->
                        apply(
                            found,
                            event.getKeyValue(),
                            event.getEventType() == WatchEvent.EventType.PUT)),
            () -> {});
  }

  private static void apply(Map<String, Entry> entries, KeyValue stored, boolean present) {
    String name = Keys.asEvent(stored.getKey()).orElseThrow();
    MirrorState.skippingUnreadable(
        stored,
        () ->
            entries.compute(
                name, (same, old) -> present ? StoredEvent.decode(name, stored) : null));
  }
}
