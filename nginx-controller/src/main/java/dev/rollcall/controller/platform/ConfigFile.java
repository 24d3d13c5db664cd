package dev.rollcall.controller.platform;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file that gateways load.
 *
 * @param generation rises with each file; a hash would not do, as content can go A, B, A
 * @param epoch the etcd epoch that the body was made from
 */
public record ConfigFile(long generation, String epoch, String body) {
  public static final String NAME = "rollcall.conf";

  private static final Pattern HEADER =
      Pattern.compile(
          """
          # Written by Rollcall from etcd epoch (\\w+)\\. Edits are overwritten\\.
          map "" \\$rollcall_generation \\{ default (\\d{1,15}); }
          """);

  /** Text that Rollcall did not write has generation 0. */
  public static ConfigFile parse(String text) {
    Matcher header = HEADER.matcher(text);
    return header.lookingAt()
        ? new ConfigFile(
            Long.parseLong(header.group(2)), header.group(1), text.substring(header.end()))
        : new ConfigFile(0, "", text);
  }

  public String text() {
    return "# Written by Rollcall from etcd epoch "
        + epoch
        + ". Edits are overwritten.\n"
        + "map \"\" $rollcall_generation { default "
        + generation
        + "; }\n"
        + body;
  }
}
