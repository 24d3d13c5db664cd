package dev.rollcall.core.mirror;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.StoreException;
import java.util.Map;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Compares what a watch has shown with a listing at the same revision. It needs no pause in the
 * watch, which every write waits for.
 */
final class Audit {
  private final Map<String, Long> unlisted;

  /** Takes the revision that wrote each key, and uses the map up. */
  Audit(Map<String, Long> revisions) {
    this.unlisted = revisions;
  }

  /** Fails if the two differ. */
  Mono<Void> compare(Flux<KeyValue> listing) {
    return listing
        .all(this::agrees)
        .filter(alike -> alike && unlisted.isEmpty())
        .switchIfEmpty(
            Mono.error(() -> StoreException.unavailable("The watch has dropped a change")))
        .then();
  }

  /** The mirror leaves out an instance's key that it cannot read. */
  private boolean agrees(KeyValue listed) {
    Long known = unlisted.remove(listed.key());
    return known == null
        ? listed.key().startsWith(Keys.INSTANCES) && listed.decode(Row::decode).isEmpty()
        : known == listed.revision();
  }
}
