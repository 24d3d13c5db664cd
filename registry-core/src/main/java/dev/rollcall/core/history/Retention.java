package dev.rollcall.core.history;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.Limits;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The bounds on the history, and which events give way: those of whatever makes the most.
 *
 * @param maxSize of all keys and values together
 */
@ConfigurationProperties("rollcall.history")
public record Retention(
    @DefaultValue("20000") int maxEvents,
    @DefaultValue("7d") @DurationUnit(ChronoUnit.SECONDS) Duration maxAge,
    @DefaultValue("8MB") DataSize maxSize) {
  static final int MAX_FOR_AN_INSTANCE = 100;

  /** An instance with more events than this is the first to lose one when the history is full. */
  static final int FAIR_FOR_AN_INSTANCE = 10;

  public Retention {
    Limits.requireBetween("rollcall.history.max-events", maxEvents, 1, 1_000_000);
    if (maxAge.toSeconds() < 1) {
      throw new IllegalArgumentException(
          "rollcall.history.max-age must be a duration such as 7d, not " + maxAge);
    }
    if (maxSize.toKilobytes() < 1) {
      throw new IllegalArgumentException(
          "rollcall.history.max-size must be a size such as 8MB, not " + maxSize);
    }
  }

  /** The entries to remove. */
  public Set<Entry> surplus(Collection<Entry> entries, Instant now) {
    Room room = new Room(List.copyOf(entries));
    Instant oldest = now.minus(maxAge);
    room.kept()
        .filter(entry -> entry.event().time().isBefore(oldest))
        .toList()
        .forEach(room::remove);
    trim(room, Event::subject, MAX_FOR_AN_INSTANCE, () -> true);
    BooleanSupplier full = () -> room.count() > maxEvents || room.bytes > maxSize.toBytes();
    trim(room, Event::subject, FAIR_FOR_AN_INSTANCE, full);
    trim(room, Event::service, 0, full);
    return room.removed;
  }

  /**
   * Takes the oldest event of the largest group, while that is needed and the group is above a
   * floor.
   */
  private static void trim(
      Room room, Function<Event, String> group, int floor, BooleanSupplier needed) {
    if (!needed.getAsBoolean()) {
      return;
    }
    Queue<Queue<Entry>> largestFirst =
        new PriorityQueue<>(
            comparing((Queue<Entry> each) -> -each.size())
                .thenComparing(Queue::element, Entry.OLDEST_FIRST));
    for (List<Entry> members :
        room.kept().collect(groupingBy(entry -> group.apply(entry.event()))).values()) {
      if (members.size() > floor) {
        largestFirst.add(new ArrayDeque<>(ImmutableList.sortedCopyOf(Entry.OLDEST_FIRST, members)));
      }
    }
    while (!largestFirst.isEmpty() && needed.getAsBoolean()) {
      Queue<Entry> largest = largestFirst.remove();
      room.remove(largest.remove());
      if (largest.size() > floor) {
        largestFirst.add(largest);
      }
    }
  }

  private static final class Room {
    final List<Entry> all;
    final Set<Entry> removed = Sets.newIdentityHashSet();
    long bytes;

    Room(List<Entry> all) {
      this.all = all;
      this.bytes = all.stream().mapToLong(Entry::bytes).sum();
    }

    Stream<Entry> kept() {
      return all.stream().filter(entry -> !removed.contains(entry));
    }

    int count() {
      return all.size() - removed.size();
    }

    void remove(Entry entry) {
      removed.add(entry);
      bytes -= entry.bytes();
    }
  }
}
