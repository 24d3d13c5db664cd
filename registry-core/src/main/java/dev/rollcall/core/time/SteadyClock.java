package dev.rollcall.core.time;

import java.time.Instant;

/**
 * The clock for every wait and deadline. Unlike {@link java.time.Clock}, which is for timestamps,
 * it does not step when the machine's time is set.
 */
public interface SteadyClock {
  Instant instant();

  /** Starts at the time of day, so that a new process can compare it with stored timestamps. */
  static SteadyClock start() {
    Instant origin = Instant.now();
    long originNanos = System.nanoTime();
    return () -> origin.plusNanos(System.nanoTime() - originNanos);
  }
}
