package dev.rollcall.core.mirror;

import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import java.util.List;

/**
 * Keeps a part of the store in memory. The mirror calls it on its own thread, so it must not block.
 */
public interface Follower {
  /** The keys to list for it. */
  String prefix();

  /** Takes those keys in place of what it had. Changes before this may have been missed. */
  void load(List<KeyValue> keys, Revision revision);

  /** Takes the next changes to any of Rollcall's keys, once the {@link MirrorState} has them. */
  void apply(List<KeyValue> changes);
}
