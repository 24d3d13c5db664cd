package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.health.Outcome;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How a silent instance has answered the guard's probes. */
final class Answers {
  private static final Duration LONGEST_INTERVAL = ofSeconds(4);
  private static final Duration RETRY_DELAY = ofMillis(500);
  private static final int FAILURES_TO_STOP = 2;

  private @Nullable Outcome last;
  private boolean everAnswered;
  private int failures;
  private Instant due = Instant.MIN;

  /** With the interval, this finds a frozen instance within its TTL. */
  static Duration timeout(Duration ttl) {
    return Comparators.min(ttl.dividedBy(5), ofSeconds(2));
  }

  void note(Outcome outcome, Duration ttl, Instant now) {
    boolean answered = outcome == Outcome.PASSED;
    last = outcome;
    everAnswered |= answered;
    failures = answered ? 0 : failures + 1;
    due =
        now.plus(
            answered
                ? Comparators.min(ttl.multipliedBy(2).dividedBy(5), LONGEST_INTERVAL)
                : RETRY_DELAY);
  }

  boolean isDue(Instant now) {
    return !now.isBefore(due);
  }

  boolean isAnswering() {
    return last == Outcome.PASSED;
  }

  boolean keepsFailing() {
    return failures >= FAILURES_TO_STOP;
  }

  /** Timeouts alone may be this controller's own network, while another's probes get through. */
  boolean hasStopped() {
    return keepsFailing() && (everAnswered || last == Outcome.FAILED);
  }
}
