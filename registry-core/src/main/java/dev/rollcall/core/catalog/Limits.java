package dev.rollcall.core.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fixed bounds on one registration. */
public final class Limits {
  public static final int SERVICE_NAME_LENGTH = 63;
  public static final int TEXT_LENGTH = 255;
  public static final int MIN_TTL_SECONDS = 2;
  public static final int MAX_TTL_SECONDS = 86_400;
  public static final int MAX_WEIGHT = 10_000;
  public static final int METADATA_ENTRIES = 128;
  public static final int METADATA_CHARACTERS = 16_384;

  private Limits() {}

  public static void requireBetween(String field, int value, int min, int max) {
    if (value < min || value > max) {
      throw new InvalidInputException(
          field, "must be from %d to %d, not %d".formatted(min, max, value));
    }
  }

  /** Whether it is a short, single line of text. */
  public static boolean isLabel(String value) {
    return !value.isBlank()
        && value.length() <= TEXT_LENGTH
        && value
            .codePoints()
            .noneMatch(
                each ->
                    Character.isISOControl(each) || Character.getType(each) == Character.SURROGATE);
  }

  public static void requireLabel(String field, @Nullable String value) {
    if (value != null && !isLabel(value)) {
      throw new InvalidInputException(
          field, "must be 1 to " + TEXT_LENGTH + " characters on one line");
    }
  }

  /** Browsers and most HTTP clients resolve a dot segment, so they could not name it in a URL. */
  public static void requirePathSegment(String field, String value) {
    if (value.equals(".") || value.equals("..")) {
      throw new InvalidInputException(field, "must not be " + value + ", which a URL cannot hold");
    }
  }

  static void requireMetadata(Map<String, String> metadata) {
    int characters = 0;
    for (var entry : metadata.entrySet()) {
      requireLabel("metadata key", entry.getKey());
      characters += entry.getKey().length() + entry.getValue().length();
    }
    if (metadata.size() > METADATA_ENTRIES || characters > METADATA_CHARACTERS) {
      throw new InvalidInputException(
          "metadata",
          "may hold %d entries and %d characters, but has %d and %d"
              .formatted(METADATA_ENTRIES, METADATA_CHARACTERS, metadata.size(), characters));
    }
  }
}
