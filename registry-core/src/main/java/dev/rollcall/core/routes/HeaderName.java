package dev.rollcall.core.routes;

import dev.rollcall.core.catalog.InvalidInputException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The name of a header, which is safe in an nginx file. */
public record HeaderName(String text) {
  private static final Pattern NAME = Pattern.compile("[\\w-]{1,64}");

  static HeaderName of(String field, String text) {
    if (!NAME.matcher(text).matches()) {
      throw new InvalidInputException(
          field, "must be up to 64 letters, digits, '-' and '_', not " + text);
    }
    return new HeaderName(text);
  }

  /** The same for every spelling that nginx reads as one. */
  public String folded() {
    return text.toLowerCase(Locale.ROOT).replace('-', '_');
  }
}
