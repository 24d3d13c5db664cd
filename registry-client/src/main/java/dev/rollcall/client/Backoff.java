package dev.rollcall.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Waits between tries. They grow, and they vary by chance, so that the clients of a registry that
 * has been away do not all come back in the same moment.
 */
final class Backoff {
  private final Duration first;
  private final Duration longest;
  private Duration ceiling;

  Backoff(Duration first, Duration longest) {
    this.first = Collections.min(List.of(first, longest));
    this.longest = longest;
    this.ceiling = this.first;
  }

  /** From a quarter of a time to all of it. */
  static Duration within(Duration time) {
    return Duration.ofNanos(
        ThreadLocalRandom.current().nextLong(time.toNanos() / 4, time.toNanos() + 1));
  }

  Duration next() {
    Duration wait = within(ceiling);
    ceiling = Collections.min(List.of(ceiling.multipliedBy(2), longest));
    return wait;
  }

  void reset() {
    ceiling = first;
  }
}
