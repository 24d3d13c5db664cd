package dev.rollcall.controller.publish;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/**
 * How long to pause after a file. Each file costs every gateway a reload, so the pause grows with
 * the rate of change.
 *
 * @param recentChanges each change counts for less as it ages
 */
record Pace(double recentChanges, Instant at) {
  static final Pace QUIET = new Pace(0, Instant.EPOCH);
  static final Duration MIN_PAUSE = ofMillis(200);
  static final Duration MAX_PAUSE = ofMillis(950);

  private static final double MEMORY_MILLIS = 2000;

  /**
   * This many recent changes give the longest pause. No more are counted, so a burst soon fades.
   */
  private static final double BUSY = 12;

  Pace after(int changes, Instant now) {
    double left = recentChanges * Math.exp(-Duration.between(at, now).toMillis() / MEMORY_MILLIS);
    return new Pace(Math.min(left + changes, BUSY), now);
  }

  /** It grows with the square, so that a few changes in a row still go out at once. */
  Duration pause() {
    double share = Math.pow(recentChanges / BUSY, 2);
    return Comparators.max(MIN_PAUSE, ofMillis(Math.round(share * (double) MAX_PAUSE.toMillis())));
  }
}
