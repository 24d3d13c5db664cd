package dev.rollcall.controller.traffic;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.time.Instant;

/**
 * Chooses how many requests one line stands for, so that lines stay below a rate. Each change costs
 * a reload, so the weight rises at once and falls only after a quiet minute.
 */
final class Sampler {
  private static final int STEP = 10;
  private static final int MAX_WEIGHT = 10_000;
  private static final Duration WINDOW = ofSeconds(2);
  private static final Duration QUIET = ofSeconds(60);

  private final int linesPerSecond;
  private volatile int weight = 1;
  private long requests;
  private Instant windowBegan;
  private Instant lastBusy;

  Sampler(int linesPerSecond, Instant now) {
    this.linesPerSecond = linesPerSecond;
    this.windowBegan = now;
    this.lastBusy = now;
  }

  int weight() {
    return weight;
  }

  /** Whether a new sampler would do the same. */
  boolean isIdle() {
    return weight == 1 && requests == 0;
  }

  void note(Line line) {
    requests += line.weight();
  }

  /** Returns whether the weight has changed. */
  boolean adjust(Instant now) {
    Duration window = Duration.between(windowBegan, now);
    if (window.compareTo(WINDOW) < 0) {
      return false;
    }
    double rate = requests * 1000.0 / window.toMillis();
    requests = 0;
    windowBegan = now;
    // Room for twice the rate, so that one near a step does not flip the weight.
    if (weightFor(2 * rate) >= weight) {
      lastBusy = now;
    }
    int before = weight;
    if (weightFor(rate) > before) {
      weight = weightFor(rate);
    } else if (now.isAfter(lastBusy.plus(QUIET))) {
      weight = before / STEP;
      lastBusy = now;
    }
    return weight != before;
  }

  private int weightFor(double rate) {
    int needed = 1;
    while (needed < MAX_WEIGHT && rate / needed > linesPerSecond) {
      needed *= STEP;
    }
    return needed;
  }
}
