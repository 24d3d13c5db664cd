package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All output. Ids and reasons are users' text, so whatever could steer a terminal is spelt out.
 *
 * @param interactive whether a line can be rewritten
 */
record Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
  private static final Pattern STEERING =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069]");
  private static final String CLEAR_LINE = "\r\033[K";

  void line(String text) {
    out.println(plain(text));
  }

  /** For what is not the command's result. */
  void note(String text) {
    err.println(plain(text));
  }

  /** Replaces the line that this last wrote; with an empty text, removes it. */
  void progress(String text) {
    if (interactive) {
      err.print(CLEAR_LINE + plain(text));
      err.flush();
    }
  }

  void json(JsonObject value) {
    JsonWriter.indent("  ").string().value(value).done().lines().forEach(this::line);
  }

  /** Lines up rows of equal length. The last column is not padded, so it can be long. */
  void table(List<List<String>> rows) {
    List<List<String>> cells =
        rows.stream().map(row -> row.stream().map(Terminal::plain).toList()).toList();
    int[] widths =
        IntStream.range(0, cells.get(0).size())
            .map(column -> cells.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    for (List<String> row : cells) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length() + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** Prints a table with a heading, or a sentence if it has no rows. */
  void table(List<String> heading, Stream<List<String>> rows, String ifEmpty) {
    List<List<String>> all = Stream.concat(Stream.of(heading), rows).toList();
    if (all.size() == 1) {
      line(ifEmpty);
    } else {
      table(all);
    }
  }

  private static String plain(String text) {
    return STEERING
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
