package dev.rollcall.core.catalog;

import java.util.Locale;

/** The protocol an instance speaks. */
public enum Scheme {
  HTTP,
  HTTPS,
  /** A later release stored a scheme that this one does not know. */
  UNKNOWN;

  public String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }
}
