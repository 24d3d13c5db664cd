package dev.rollcall.core.probe;

/** The result of one probe. */
public enum Outcome {
  PASSED,
  FAILED,
  /** No answer at all, which could also be the prober's own network. */
  TIMED_OUT
}
