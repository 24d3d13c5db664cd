package dev.rollcall.controller.traffic;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a gateway's error log says of a certificate that it refused.
 *
 * @param peer the instance's address and port
 */
record TlsFailure(String peer, String cause) {

  /** A caller's text follows the cause, and has no space before the first "upstream". */
  private static final Pattern FORMAT =
      Pattern.compile(
          "[^*]+[*]\\d+ upstream SSL certificate (?:verify error:"
              + " [(]\\d+:(?<error>[^)]+)[)]|(?<mismatch>does not match \"[^\"]*\")).*?, upstream:"
              + " \"\\w+://(?<peer>[^/\"]+)");

  /** Empty for any other message. */
  static Optional<TlsFailure> parse(String message) {
    Matcher line = FORMAT.matcher(message);
    return line.lookingAt()
        ? Optional.of(
            new TlsFailure(
                line.group("peer"),
                requireNonNullElse(line.group("error"), line.group("mismatch"))))
        : Optional.empty();
  }
}
