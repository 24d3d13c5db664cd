package dev.rollcall.core.mirror;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import java.time.Duration;
import reactor.core.publisher.Mono;

/**
 * Where the store's history stands.
 *
 * @param epochWrittenAt the revision that wrote the epoch; 0 if there is none
 * @param pulses how often the pulse has been written. Unlike the revision, which a restore can
 *     raise, this falls with every restore.
 */
record Head(Revision revision, long epochWrittenAt, long pulses) {
  static final Head NONE = new Head(new Revision("", 0), 0, 0);

  /** With a read each second, this shows a frozen etcd within 3 s. */
  private static final Duration DEADLINE = ofMillis(1800);

  static Mono<Head> read(Store store) {
    return store
        .within(DEADLINE, Mono.zip(store.get(Keys.EPOCH), store.get(Keys.PULSE)))
        .map(
            both ->
                new Head(
                    revisionOf(both.getT1()),
                    both.getT1().first().map(KeyValue::revision).orElse(0L),
                    both.getT2().first().map(KeyValue::version).orElse(0L)));
  }

  static Mono<Revision> readRevision(Store store) {
    return store.within(DEADLINE, store.get(Keys.EPOCH)).map(Head::revisionOf);
  }

  String epoch() {
    return revision.epoch();
  }

  /** Whether the store still has the history that led to an earlier head. */
  boolean continues(Head earlier) {
    return revision.hasReached(earlier.revision) && pulses >= earlier.pulses;
  }

  Head after(KeyValue change) {
    return new Head(
        new Revision(epoch(), change.revision()),
        epochWrittenAt,
        change.key().equals(Keys.PULSE) ? change.version() : pulses);
  }

  private static Revision revisionOf(Store.Page epoch) {
    return new Revision(epoch.first().map(KeyValue::text).orElse(""), epoch.revision());
  }
}
