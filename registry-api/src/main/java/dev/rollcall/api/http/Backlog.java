package dev.rollcall.api.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.TreeMultiset;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Bounds what all callers together hold of the large answers and watch events that they have yet to
 * read. It drops those that have gone longest without reading.
 */
@Component
public final class Backlog implements Looping {
  /** Or twice the largest body, so that the readers of one huge list do not drop each other. */
  static final int MAX_BYTES = 32 << 20;

  static final Duration LONGEST_STALL = ofSeconds(30);

  /** Each stalled reader also fills a chunk and its socket's buffer. */
  static final int MAX_STALLED = 500;

  private static final Duration STALL = ofSeconds(2);
  private static final Duration SWEEP_INTERVAL = ofMillis(500);

  /** A connection, as something that can be dropped. */
  interface Reader {
    void drop();
  }

  private record Pending(List<byte[]> body, long size, Instant since) {}

  private final SteadyClock clock;
  private final Map<Reader, Pending> longestFirst = new LinkedHashMap<>();

  /** How many readers hold each part of a body. One that many share counts once. */
  private final IdentityHashMap<byte[], Integer> holders = new IdentityHashMap<>();

  private final TreeMultiset<Long> sizes = TreeMultiset.create();
  private long bytes;

  Backlog(SteadyClock clock) {
    this.clock = clock;
  }

  @Override
  public List<Loop> loops() {
    return List.of(new Loop("Dropping stalled readers", this::dropStalled));
  }

  synchronized void hold(Reader reader, List<byte[]> body) {
    long size = 0;
    for (byte[] part : body) {
      size += part.length;
      if (holders.merge(part, 1, Integer::sum) == 1) {
        bytes += part.length;
      }
    }
    sizes.add(size);
    longestFirst.put(reader, new Pending(body, size, clock.instant()));
    long limit = Math.max(MAX_BYTES, 2 * sizes.elementSet().last());
    while (bytes > limit) {
      drop(longestFirst.keySet().iterator().next());
    }
  }

  synchronized void noteProgress(Reader reader) {
    Pending pending = longestFirst.remove(reader);
    if (pending != null) {
      longestFirst.put(reader, new Pending(pending.body(), pending.size(), clock.instant()));
    }
  }

  synchronized void release(Reader reader) {
    Pending pending = longestFirst.remove(reader);
    if (pending == null) {
      return;
    }
    sizes.remove(pending.size());
    for (byte[] part : pending.body()) {
      if (holders.compute(part, (same, count) -> count == 1 ? null : count - 1) == null) {
        bytes -= part.length;
      }
    }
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
    reader.drop();
  }
}
