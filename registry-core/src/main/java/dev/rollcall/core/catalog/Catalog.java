package dev.rollcall.core.catalog;

import java.time.Instant;
import java.util.Optional;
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

  /**
   * etcd's term, which rises when it elects a leader. 0 before the first snapshot, and for an etcd
   * of one member.
   */
  long electionTerm();

  /**
   * When etcd was last down, stalled, wiped or restored, or elected a leader; by the steady clock.
   */
  Optional<Instant> lastOutage();

  /** Reads everything anew, and gives a snapshot at least as new as the store was at the call. */
  Mono<Snapshot> refresh();
}
