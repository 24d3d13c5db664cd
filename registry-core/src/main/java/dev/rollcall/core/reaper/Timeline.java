package dev.rollcall.core.reaper;

import dev.rollcall.core.store.Revision;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Tells from reads of the store's revision when a revision can have been written at the earliest.
 * The time at which a watch shows it would not do, since a watch can lag.
 */
final class Timeline {
  private static final int MAX_READS = 1000;

  private final NavigableMap<Long, Instant> readAt = new TreeMap<>();
  private String epoch = "";

  /** Takes a read, and the time at which it began. */
  void note(Instant began, Revision found) {
    if (!found.epoch().equals(epoch)) {
      readAt.clear();
      epoch = found.epoch();
    }
    readAt.put(found.number(), began);
    if (readAt.size() > MAX_READS) {
      readAt.pollFirstEntry();
    }
  }

  /** The latest time at which a revision is known not to have been written yet. */
  Instant before(Revision revision) {
    Map.Entry<Long, Instant> read = readAt.lowerEntry(revision.number());
    return read == null || !revision.epoch().equals(epoch) ? Instant.MIN : read.getValue();
  }
}
