package dev.rollcall.api.watch;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds what all watchers together hold for events that they have not read yet. It drops those
 * that have gone longest without reading; a dropped watcher connects again and gets the newest
 * state.
 */
final class Backlog {
  static final int MAX_BYTES = 32 << 20;
  static final Duration LONGEST_STALL = ofSeconds(30);

  /** Each stalled watcher also fills a chunk and its socket's buffer. */
  static final int MAX_STALLED = 500;

  private static final Duration STALL = ofSeconds(2);
  private static final Duration SWEEP_INTERVAL = ofMillis(500);

  /** A watcher, as something that can be dropped. */
  interface Reader {
    void drop();
  }

  private record Pending(List<byte[]> event, Instant since) {}

  private final SteadyClock clock;
  private final Map<Reader, Pending> longestFirst = new LinkedHashMap<>();

  /** How many watchers hold each part of an event. One that many share counts once. */
  private final IdentityHashMap<byte[], Integer> holders = new IdentityHashMap<>();

  private long bytes;
  private long dropped;

  Backlog(SteadyClock clock) {
    this.clock = clock;
  }

  /** Notes that a watcher has been handed another chunk of an event. */
  synchronized void holds(Reader reader, List<byte[]> event) {
    release(reader);
    longestFirst.put(reader, new Pending(event, clock.instant()));
    for (byte[] part : event) {
      if (holders.merge(part, 1, Integer::sum) == 1) {
        bytes += part.length;
      }
    }
    while (bytes > MAX_BYTES && longestFirst.size() > 1) {
      drop(longestFirst.keySet().iterator().next());
    }
  }

  synchronized void release(Reader reader) {
    Pending pending = longestFirst.remove(reader);
    for (byte[] part : pending == null ? List.<byte[]>of() : pending.event()) {
      if (holders.compute(part, (same, count) -> count == 1 ? null : count - 1) == null) {
        bytes -= part.length;
      }
    }
  }

  synchronized long dropped() {
    return dropped;
  }

  synchronized Duration dropStalled() {
    List<Reader> stalled = waitingFor(STALL);
    stalled.stream().limit(Math.max(0, stalled.size() - MAX_STALLED)).forEach(this::drop);
    waitingFor(LONGEST_STALL).forEach(this::drop);
    return SWEEP_INTERVAL;
  }

  private List<Reader> waitingFor(Duration time) {
    Instant limit = clock.instant().minus(time);
    return longestFirst.entrySet().stream()
        .takeWhile(entry -> entry.getValue().since().isBefore(limit))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void drop(Reader reader) {
    release(reader);
    dropped++;
    reader.drop();
  }
}
