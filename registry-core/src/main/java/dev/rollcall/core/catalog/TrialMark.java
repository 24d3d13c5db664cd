package dev.rollcall.core.catalog;

/**
 * The mark on an instance of a version that has not passed its service's canary.
 *
 * @param percent the most of the gateways' requests that its version may get
 * @param explanation for people
 */
public record TrialMark(Kind kind, int percent, String explanation) {
  /** Where its version stands. */
  public enum Kind {
    ON_TRIAL,
    /** Its trial has yet to begin. */
    WAITING,
    FAILED,
    /** It has failed, and is routable because nothing else is. */
    LAST_RESORT
  }
}
