package dev.rollcall.core.catalog;

import java.util.Locale;

/** Whether an instance uses TLS. */
public enum Scheme {
  HTTP,
  HTTPS,
  /** A later release stored a scheme that this one does not know. */
  UNKNOWN;

  public String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }
}
