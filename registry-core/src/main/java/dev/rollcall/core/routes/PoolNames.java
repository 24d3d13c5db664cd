package dev.rollcall.core.routes;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.gateway.PoolReport;
import java.util.Locale;
import java.util.regex.Pattern;

/** The rules for the names of gateway pools. */
public final class PoolNames {

  /** The pool of a route that names none. */
  public static final String DEFAULT = PoolReport.DEFAULT;

  private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?");

  private PoolNames() {}

  /** Gives the name in lower case, or throws an error that names the field. */
  public static String require(String field, String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    if (!NAME.matcher(name).matches()) {
      throw new InvalidInputException(
          field, "must be names of up to 40 letters, digits and '-', such as public, not " + text);
    }
    return name;
  }
}
