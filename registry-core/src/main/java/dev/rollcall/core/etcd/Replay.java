package dev.rollcall.core.etcd;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Revision;
import io.etcd.jetcd.watch.WatchEvent;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Reads the events that the mirror missed, since a listing does not say why an instance has gone.
 * If etcd has compacted them, the listing's departures count as deletes.
 */
final class Replay {
  private static final Duration LONGEST_SILENCE = ofSeconds(1);
  private static final long MAX_REVISIONS = 100_000;

  private final Etcd etcd;
  private final MirrorState state;
  private final MirrorState.Listed listed;

  Replay(Etcd etcd, MirrorState state, MirrorState.Listed listed) {
    this.etcd = etcd;
    this.state = state;
    this.listed = listed;
  }

  /**
   * Applies events to the state until they explain the listing.
   *
   * @param all whether to go on to the last, since a listing does not show that a former instance
   *     came back and was deleted
   */
  void run(boolean all) {
    Revision known = state.position();
    if (listed.revision().hasReached(known)) {
      apply(
          known.number(),
          listed.revision().number(),
          event -> true,
          () -> !all && state.explains(listed));
    } else if (!known.epoch().isEmpty()) {
      // Of another epoch only the deletes matter, or their instances would be held as former ones.
      apply(
          listed.revisionOf(Keys.EPOCH),
          listed.revisionOf(Keys.TOMBSTONE),
          event -> event.getKeyValue().getKey().equals(Keys.TOMBSTONE),
          () -> false);
    }
  }

  private void apply(long after, long last, Predicate<WatchEvent> wanted, BooleanSupplier enough) {
    if (last <= after || last - after > MAX_REVISIONS || enough.getAsBoolean()) {
      return;
    }
    Sinks.Many<List<WatchEvent>> batches = Sinks.many().unicast().onBackpressureBuffer();
    Follower follower =
        new Follower(etcd, Keys.PREFIX, after, batches::tryEmitNext, batches::tryEmitComplete);
    try {
      for (List<WatchEvent> events :
          batches.asFlux().timeout(LONGEST_SILENCE, Mono.empty()).toIterable()) {
        events.stream()
            .filter(event -> revisionOf(event) <= last)
            .filter(wanted)
            .forEach(state::apply);
        if (enough.getAsBoolean() || revisionOf(events.get(events.size() - 1)) >= last) {
          return;
        }
      }
    } finally {
      follower.stop();
    }
  }

  private static long revisionOf(WatchEvent event) {
    return event.getKeyValue().getModRevision();
  }
}
