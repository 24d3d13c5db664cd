package dev.rollcall.core.reaper;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.mirror.Follower;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import java.time.Duration;
import java.util.List;

/**
 * Counts the bytes that posts leave in etcd's history, and compacts it when they have piled up. It
 * stays one pile behind, for watchers that lag.
 */
public final class Compactor implements Follower {
  private static final long PILE_BYTES = 2 << 20;

  /** Roughly what etcd stores for a revision of a key, besides its value. */
  private static final int OVERHEAD_BYTES = 150;

  private long piled;
  private long pileStart;
  private volatile long compactable;
  private long compacted;

  @Override
  public String prefix() {
    return Keys.POSTS;
  }

  @Override
  public void load(List<KeyValue> keys, Revision revision) {
    if (pileStart == 0 || pileStart > revision.number()) {
      pileStart = revision.number();
      compactable = 0;
    }
  }

  @Override
  public void apply(List<KeyValue> changes) {
    for (KeyValue change : changes) {
      String key = change.key();
      if (key.startsWith(Keys.POSTS)
          || key.startsWith(Keys.CONTROLLERS)
          || key.equals(Keys.PULSE)) {
        piled += OVERHEAD_BYTES + change.value().size();
      }
    }
    if (piled > PILE_BYTES) {
      compactable = pileStart;
      pileStart = changes.get(changes.size() - 1).revision();
      piled = 0;
    }
  }

  Duration round(Store store) {
    long revision = compactable;
    if (revision != 0 && revision != compacted) {
      store.compact(revision).block();
      compacted = revision;
    }
    return ofSeconds(1);
  }
}
