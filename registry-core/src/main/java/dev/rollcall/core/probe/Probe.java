package dev.rollcall.core.probe;

import com.google.common.base.Ascii;
import dev.rollcall.core.catalog.Limits;

/**
 * What one probe found.
 *
 * @param finding in a few words, such as "status 503"
 */
public record Probe(Outcome outcome, String finding) {
  static final Probe PASSED = new Probe(Outcome.PASSED, "passed");

  static Probe failed(String finding) {
    return new Probe(Outcome.FAILED, Ascii.truncate(finding, Limits.TEXT_LENGTH, "..."));
  }
}
