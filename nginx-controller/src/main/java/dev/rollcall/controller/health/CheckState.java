package dev.rollcall.controller.health;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.probe.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The recent probes of one instance. */
final class CheckState {
  private static final Duration MAX_TIMEOUT = ofSeconds(5);

  private final HealthCheck check;
  private Instant due = Instant.MIN;
  private boolean probing;
  private int failures;
  private int timeouts;
  private @Nullable Outcome last;
  private String finding = "";
  private Instant answeredAt = Instant.MIN;
  private Instant silentSince = Instant.MAX;

  CheckState(HealthCheck check) {
    this.check = check;
  }

  HealthCheck check() {
    return check;
  }

  Duration timeout() {
    return Collections.min(List.of(interval().dividedBy(2), MAX_TIMEOUT));
  }

  Instant due() {
    return probing ? Instant.MAX : due;
  }

  void begin() {
    probing = true;
  }

  /** After a first failure probes come twice as often, to make up for the time that they take. */
  void finish(Outcome outcome, Instant began) {
    probing = false;
    if (outcome != Outcome.TIMED_OUT) {
      answeredAt = began;
    } else if (!lastTimedOut()) {
      silentSince = began;
    }
    last = outcome;
    timeouts = outcome == Outcome.TIMED_OUT ? Math.min(timeouts + 1, check.threshold()) : 0;
    failures = outcome == Outcome.PASSED ? 0 : Math.min(failures + 1, check.threshold());
    boolean suspect = failures > 0 && failures < check.threshold();
    due = began.plus(suspect ? interval().dividedBy(2) : interval());
  }

  /** Notes what a probe found, and tells whether the one before found the same. */
  boolean repeats(String found) {
    String before = finding;
    finding = found;
    return before.equals(found);
  }

  /** Forgets failures that were not the instance's fault. */
  void excuse() {
    failures = 0;
  }

  void hurry() {
    due = Instant.MIN;
  }

  /**
   * Whether this instance answered while the other timed out. If so, the controller's own network
   * is not at fault.
   */
  boolean answeredDuringSilenceOf(CheckState other) {
    return !answeredAt.isBefore(other.silentSince);
  }

  boolean lastTimedOut() {
    return last == Outcome.TIMED_OUT;
  }

  boolean keepsTimingOut() {
    return timeouts == check.threshold();
  }

  /** One pass is enough to gain traffic; losing it takes the threshold. */
  Health verdict(Health current) {
    if (last == Outcome.PASSED) {
      return Health.PASSING;
    }
    return failures >= check.threshold() ? Health.FAILING : current;
  }

  private Duration interval() {
    return ofSeconds(check.intervalSeconds());
  }
}
