package dev.rollcall.core.catalog;

import java.util.Locale;

/** The protocol an instance speaks. */
public enum Scheme {
  HTTP,
  HTTPS;

  public String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }
}
