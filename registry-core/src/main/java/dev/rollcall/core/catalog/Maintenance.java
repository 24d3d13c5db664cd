package dev.rollcall.core.catalog;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An entry that takes every instance it covers out of traffic, newcomers too, until it is lifted.
 *
 * @param reason any text, with line breaks and control characters
 * @param actor who made it, if the registry asks for tokens
 */
public record Maintenance(
    String name,
    Selector selector,
    @Nullable String reason,
    @Nullable String actor,
    Instant since) {
  private static final int REASON_LENGTH = 1000;

  public Maintenance {
    name = normalize(name);
    Limits.requireLabel("name", name);
    Limits.requirePathSegment("name", name);
    if (reason != null && reason.length() > REASON_LENGTH) {
      throw new InvalidInputException("reason", "may have " + REASON_LENGTH + " characters");
    }
  }

  public static String normalize(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** As in "patching (zone east): new kernel". */
  @Override
  public String toString() {
    return name + " (" + selector + ")" + (reason == null ? "" : ": " + reason);
  }
}
