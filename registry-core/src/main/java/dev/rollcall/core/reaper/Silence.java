package dev.rollcall.core.reaper;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.lease.Lease;
import dev.rollcall.core.probe.Outcome;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One spell without heartbeats, and how the instance has answered probes in it.
 *
 * @param renewedAt the renewal that it follows
 * @param together the hold for having fallen silent with others, which outlasts their silence
 * @param failures of probes, in a row
 * @param refused whether the last probe got a refusal or a bad answer, as against none
 */
record Silence(
    Instant renewedAt,
    @Nullable Kept together,
    Instant probeAt,
    int failures,
    boolean refused,
    boolean everAnswered) {
  private static final Duration LONGEST_INTERVAL = ofSeconds(4);
  private static final Duration RETRY_DELAY = ofMillis(500);
  private static final int FAILURES_TO_STOP = 2;

  static Silence begin(Lease lease) {
    return new Silence(lease.renewedAt(), null, lease.silentFrom(), 0, false, false);
  }

  Silence heldFor(Kept hold) {
    return new Silence(renewedAt, hold, probeAt, failures, refused, everAnswered);
  }

  Silence probing() {
    return new Silence(renewedAt, together, Instant.MAX, failures, refused, everAnswered);
  }

  Silence after(Outcome outcome, Duration ttl, Instant now) {
    if (outcome == Outcome.PASSED) {
      Duration pause = Comparators.min(ofMillis(ttl.toMillis() * 2 / 5), LONGEST_INTERVAL);
      return new Silence(renewedAt, together, now.plus(pause), 0, false, true);
    }
    Duration pause = failures + 1 < FAILURES_TO_STOP ? RETRY_DELAY : LONGEST_INTERVAL;
    return new Silence(
        renewedAt,
        together,
        now.plus(pause),
        failures + 1,
        outcome == Outcome.FAILED,
        everAnswered);
  }

  boolean keepsFailing() {
    return failures >= FAILURES_TO_STOP;
  }
}
