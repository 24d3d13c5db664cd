package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/**
 * When a lease was last renewed, as far as readings of its time left can tell. etcd rounds that
 * down, so one reading leaves a second open, and further ones narrow it.
 */
record LastHeartbeat(Instant earliest, Instant latest, Instant readAt) {
  /** A heartbeat is due each half TTL, and may be this late. */
  private static final Duration GRACE = ofMillis(500);

  static LastHeartbeat read(Duration ttl, Duration left, Instant askedAt, Instant answeredAt) {
    Duration passed = ttl.minus(left);
    return new LastHeartbeat(
        askedAt.minus(passed), answeredAt.minus(passed).plusSeconds(1), askedAt);
  }

  /** Adds a later reading, which replaces this one if a heartbeat has come between them. */
  LastHeartbeat then(LastHeartbeat next) {
    return next.earliest.isAfter(latest)
        ? next
        : new LastHeartbeat(
            Comparators.max(earliest, next.earliest),
            Comparators.min(latest, next.latest),
            next.readAt);
  }

  boolean isOverdue(Duration ttl) {
    return !readAt.isBefore(overdueAt(ttl));
  }

  /** When another reading could show it overdue; or, if in a hurry, help to show that sooner. */
  Instant nextReading(Duration ttl, boolean hurry) {
    return hurry && !isOverdue(ttl)
        ? Comparators.max(earliest.plus(ttl.dividedBy(2)), readAt.plusMillis(100))
        : Comparators.max(overdueAt(ttl), readAt.plusSeconds(1));
  }

  private Instant overdueAt(Duration ttl) {
    return latest.plus(ttl.dividedBy(2)).plus(GRACE);
  }
}
