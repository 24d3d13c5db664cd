package dev.rollcall.core.store;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the lives of etcd's data. The first has a random name. One that was written back from
 * memory, after a wipe or a restore, has that name with a count.
 */
public final class Epochs {
  private static final Pattern COUNTED = Pattern.compile("(.*)_(\\d{1,9})");

  private Epochs() {}

  public static String next(String epoch) {
    return origin(epoch) + "_" + (recoveries(epoch) + 1);
  }

  /** The first of the epochs that led to this one. */
  public static String origin(String epoch) {
    return COUNTED.matcher(epoch).replaceFirst("$1");
  }

  /** How often the data has been written back. */
  public static int recoveries(String epoch) {
    Matcher parts = COUNTED.matcher(epoch);
    return parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
  }
}
