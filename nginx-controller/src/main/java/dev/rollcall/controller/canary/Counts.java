package dev.rollcall.controller.canary;

import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.bulletin.TrialProgress;
import org.HdrHistogram.Histogram;

/** Adds up the gateways' tries at one side of a trial. */
final class Counts {
  private final Histogram millis = new Histogram(2);
  private long successes;
  private long errors;
  private int successWeight = 1;
  private int errorWeight = 1;

  /** A try that is not timed counts only for the share of errors. */
  void add(Sample sample, boolean timed) {
    if (sample.failure().isPresent()) {
      errors += sample.weight();
      errorWeight = Math.max(errorWeight, sample.weight());
      return;
    }
    successes += sample.weight();
    successWeight = Math.max(successWeight, sample.weight());
    if (timed) {
      millis.recordValue(sample.millis());
    }
  }

  long requests() {
    return successes + errors;
  }

  long successes() {
    return successes;
  }

  long errors() {
    return errors;
  }

  /** The most successes that one line has stood for. */
  int successWeight() {
    return successWeight;
  }

  int errorWeight() {
    return errorWeight;
  }

  /** The fewest lines that it can have taken to count these. */
  long lines() {
    return successes / successWeight + errors / errorWeight;
  }

  double errorShare() {
    return (double) errors / Math.max(1, requests());
  }

  long timed() {
    return millis.getTotalCount();
  }

  long millisAt(double percentile) {
    return millis.getValueAtPercentile(percentile);
  }

  TrialProgress.Figures figures() {
    return new TrialProgress.Figures(requests(), errors, timed() == 0 ? null : millisAt(95));
  }
}
