package dev.rollcall.controller.traffic;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.bulletin.RequestCounts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the requests of the last minute, in slices that each end when they are asked for. */
final class RecentRequests {
  static final Duration SLICE = ofSeconds(5);

  private final Deque<Map<Labeller.Labels, RequestCounts.Count>> slices = new ArrayDeque<>();
  private Map<Labeller.Labels, RequestCounts.Count> current = new HashMap<>();

  synchronized void count(Labeller.Labels labels, Line line) {
    if (!labels.service().isEmpty()) {
      current.merge(
          labels,
          new RequestCounts.Count(
              labels.service(),
              labels.version(),
              line.weight(),
              line.isError() ? line.weight() : 0),
          RecentRequests::sum);
    }
  }

  /**
   * Gives the minute's counts, or none if the slice had no request: an idle gateway costs no write.
   */
  synchronized Optional<List<RequestCounts.Count>> endSlice() {
    slices.addLast(current);
    if (slices.size() > RequestCounts.WINDOW.dividedBy(SLICE)) {
      slices.removeFirst();
    }
    current = new HashMap<>();
    if (slices.getLast().isEmpty()) {
      return Optional.empty();
    }
    Map<Labeller.Labels, RequestCounts.Count> total = new HashMap<>();
    slices.forEach(
        slice -> slice.forEach((labels, count) -> total.merge(labels, count, RecentRequests::sum)));
    return Optional.of(List.copyOf(total.values()));
  }

  private static RequestCounts.Count sum(RequestCounts.Count one, RequestCounts.Count other) {
    return new RequestCounts.Count(
        one.service(),
        one.version(),
        one.requests() + other.requests(),
        one.errors() + other.errors());
  }
}
