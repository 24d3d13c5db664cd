package dev.rollcall.core.catalog;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A live view of the registry, read from memory. */
public interface Catalog {
  /** Whether the first snapshot has arrived. Stays true from then on. */
  boolean isLoaded();

  /**
   * The newest snapshot.
   *
   * @throws StoreException before the first one, since "empty" would be a lie
   */
  Snapshot snapshot();

  /**
   * The newest snapshot, if any, and then every later one. They arrive on the thread that applies
   * changes, so subscribers must not block. A subscriber that falls behind skips to the newest.
   */
  Flux<Snapshot> snapshots();

  /** Whether it is loaded and not stale. */
  default boolean isCurrent() {
    return isLoaded() && !snapshot().isStale();
  }

  /** Gives a snapshot at least as new as the store was at the call. */
  Mono<Snapshot> refresh();
}
