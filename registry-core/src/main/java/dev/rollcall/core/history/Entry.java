package dev.rollcall.core.history;

import static java.util.Comparator.comparing;

import com.google.common.collect.ComparisonChain;
import dev.rollcall.core.catalog.InvalidInputException;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stored event.
 *
 * @param name unique in the history
 * @param revision the number of the revision that wrote it
 * @param bytes the size of its key and value
 */
public record Entry(String name, long revision, int bytes, Event event) {
  public static final Comparator<Entry> OLDEST_FIRST = comparing(Entry::position);

  /** An entry's place in the history. Its text is a cursor, which is the same at every replica. */
  public record Position(long millis, long revision, String name) implements Comparable<Position> {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18})-(\\d{1,18})-(.+)");

    public static Position parse(String cursor) {
      Matcher parts = TEXT.matcher(cursor);
      if (!parts.matches()) {
        throw new InvalidInputException("cursor", "must be the cursor of an earlier answer");
      }
      return new Position(
          Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), parts.group(3));
    }

    @Override
    public int compareTo(Position other) {
      return ComparisonChain.start()
          .compare(millis, other.millis)
          .compare(revision, other.revision)
          .compare(name, other.name)
          .result();
    }

    @Override
    public String toString() {
      return millis + "-" + revision + "-" + name;
    }
  }

  public Position position() {
    return new Position(event.time().toEpochMilli(), revision, name);
  }
}
