package dev.rollcall.core.catalog;

import java.util.Locale;
import java.util.regex.Pattern;

/** The rules for service names. */
public final class ServiceNames {
  private static final Pattern ROUTABLE = Pattern.compile("[a-z0-9]([a-z0-9._-]*[a-z0-9])?");

  private ServiceNames() {}

  public static String normalize(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** Whether a normalized name is safe in a path, a host name and an nginx file. */
  public static boolean isRoutable(String name) {
    return name.length() <= Limits.SERVICE_NAME_LENGTH && ROUTABLE.matcher(name).matches();
  }

  public static String requireRoutable(String name) {
    return requireRoutable("service", name);
  }

  public static String requireRoutable(String field, String name) {
    String normalized = normalize(name);
    if (!isRoutable(normalized)) {
      throw new InvalidInputException(
          field,
          "must be 1 to 63 letters, digits, '.', '_' or '-', and begin and end with a letter or"
              + " digit");
    }
    return normalized;
  }
}
