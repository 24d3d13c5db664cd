package dev.rollcall.core.catalog;

import java.time.Duration;
import java.time.Instant;

/**
 * The mark on an instance that failed most of the gateways' tries while its siblings did not.
 *
 * @param cause of its last failure, in a few words
 * @param installation whose gateways saw that
 */
public record Ejection(
    Instant since, Duration length, long failures, long tries, String cause, String installation) {
  public Instant until() {
    return since.plus(length);
  }

  public String describe() {
    return "%d of %d tries failed while other instances answered; the last: %s. It is out for %d s."
        .formatted(failures, tries, cause, length.toSeconds());
  }
}
