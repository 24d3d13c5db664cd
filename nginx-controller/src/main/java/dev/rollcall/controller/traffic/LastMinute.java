package dev.rollcall.controller.traffic;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.bulletin.RequestCounts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Sums by key over the last minute, in slices that each end when they are asked for. */
final class LastMinute<K> {
  static final Duration SLICE = ofSeconds(5);

  private final Deque<Map<K, Long>> slices = new ArrayDeque<>();
  private Map<K, Long> current = new HashMap<>();

  synchronized void add(K key, long amount) {
    current.merge(key, amount, Long::sum);
  }

  /** Gives the minute's sums. */
  synchronized Map<K, Long> endSlice() {
    slices.addLast(current);
    if (slices.size() > RequestCounts.WINDOW.dividedBy(SLICE)) {
      slices.removeFirst();
    }
    current = new HashMap<>();
    Map<K, Long> total = new HashMap<>();
    slices.forEach(slice -> slice.forEach((key, sum) -> total.merge(key, sum, Long::sum)));
    return total;
  }
}
