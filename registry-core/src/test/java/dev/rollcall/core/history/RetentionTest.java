package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

class RetentionTest {
  private static final Retention BOUNDS =
      new Retention(1000, Duration.ofDays(7), DataSize.ofKilobytes(200));

  private final Set<Entry> history = new HashSet<>();
  private Instant now = Instant.EPOCH;
  private int written;

  @Test
  void tenMinutesOfFlappingPushNothingElseOut() {
    List<Entry> others =
        IntStream.range(0, 890).mapToObj(number -> add("pay", "p" + number, 100)).toList();

    for (int flap = 0; flap < 6000; flap++) {
      add("pay", "flapper", 100);
      pruneEvery(20);
    }
    pruneEvery(1);

    assertThat(history).containsAll(others).hasSize(890 + Retention.MAX_FOR_AN_INSTANCE);
  }

  @Test
  void inAFullHistoryAFlapperTakesOnlyItsFairShare() {
    IntStream.range(0, 1000).forEach(number -> add("s" + number % 50, "p" + number, 100));

    for (int flap = 0; flap < 600; flap++) {
      add("pay", "flapper", 100);
      pruneEvery(1);
    }

    assertThat(history)
        .hasSize(1000)
        .filteredOn(entry -> entry.event().id().equals("flapper"))
        .hasSize(Retention.FAIR_FOR_AN_INSTANCE);
  }

  @Test
  void aMillionEventsOfEverNewIdsStayWithinTheBoundsAndLeaveOtherServicesAlone() {
    List<Entry> quiet =
        IntStream.range(0, 100).mapToObj(number -> add("quiet", "q" + number, 100)).toList();
    Random random = new Random(1);

    while (written < 1_000_000) {
      add("crashing", "pod-" + written, 100 + random.nextInt(400));
      pruneEvery(5000);
    }

    assertThat(history).containsAll(quiet).hasSizeBetween(500, 1000);
    assertThat(history.stream().mapToLong(Entry::bytes).sum())
        .isLessThanOrEqualTo(BOUNDS.maxSize().toBytes());
  }

  @Test
  void oldEventsGoEvenIfThereIsRoom() {
    Entry old = add("pay", "a", 100);
    now = now.plus(Duration.ofDays(6));
    add("pay", "b", 100);

    assertThat(BOUNDS.surplus(history, now.plus(Duration.ofDays(2)))).containsExactly(old);
  }

  private Entry add(String service, String id, int bytes) {
    now = now.plusMillis(100);
    Entry entry =
        new Entry(
            "n" + written,
            written++,
            bytes,
            new Stamp(now, null).event(Event.Kind.HEALTH, service, id, null));
    history.add(entry);
    return entry;
  }

  private void pruneEvery(int events) {
    if (written % events == 0) {
      BOUNDS.surplus(history, now).forEach(history::remove);
    }
  }
}
