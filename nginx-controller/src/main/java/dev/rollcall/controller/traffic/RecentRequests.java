package dev.rollcall.controller.traffic;

import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.catalog.InstanceKey;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the last minute's requests by version, and its failed tries by instance and cause. */
final class RecentRequests {
  /** So that a bulletin stays small when everything fails. */
  private static final int MAX_FAILURES = 2000;

  record Counts(List<RequestCounts.Count> requests, List<RequestCounts.Failures> failures) {}

  private record Failure(InstanceKey key, String cause) {}

  private final LastMinute<Labeller.Labels> requests = new LastMinute<>();
  private final LastMinute<Labeller.Labels> errors = new LastMinute<>();
  private final LastMinute<Failure> failures = new LastMinute<>();
  private boolean wasIdle = true;

  synchronized void count(Labeller.Labels labels, Line line) {
    if (!labels.service().isEmpty()) {
      requests.add(labels, line.weight());
      if (line.isError()) {
        errors.add(labels, line.weight());
      }
    }
  }

  void countFailure(InstanceKey key, String cause, int weight) {
    failures.add(new Failure(key, cause), weight);
  }

  /** Gives nothing once it has given a minute with no request: an idle gateway costs no write. */
  synchronized Optional<Counts> endSlice() {
    Map<Labeller.Labels, Long> failed = errors.endSlice();
    Counts counts =
        new Counts(
            requests.endSlice().entrySet().stream()
                .map(
                    each ->
                        new RequestCounts.Count(
                            each.getKey().service(),
                            each.getKey().version(),
                            each.getValue(),
                            failed.getOrDefault(each.getKey(), 0L)))
                .toList(),
            failures.endSlice().entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MAX_FAILURES)
                .map(each -> describe(each.getKey(), each.getValue()))
                .toList());
    boolean stillIdle = wasIdle && counts.requests().isEmpty();
    wasIdle = counts.requests().isEmpty();
    return stillIdle ? Optional.empty() : Optional.of(counts);
  }

  private static RequestCounts.Failures describe(Failure failure, long count) {
    return new RequestCounts.Failures(
        failure.key().service(), failure.key().id(), failure.cause(), count);
  }
}
