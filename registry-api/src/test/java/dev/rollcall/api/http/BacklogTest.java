package dev.rollcall.api.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.ManualClock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final int THIRD = Backlog.MAX_BYTES / 3 + 1;

  private final ManualClock clock = new ManualClock();
  private final Backlog backlog = new Backlog(clock);
  private final List<Integer> dropped = new ArrayList<>();
  private final List<Backlog.Reader> readers =
      IntStream.range(0, 1000)
          .<Backlog.Reader>mapToObj(number -> () -> dropped.add(number))
          .toList();

  @Test
  void anEventThatManyShareCountsOnce() {
    List<byte[]> event = List.of(new byte[THIRD]);

    readers.forEach(reader -> backlog.hold(reader, event));

    assertThat(dropped).isEmpty();
  }

  @Test
  void theReadersOfOneBodyAboveTheLimitDropNobody() {
    List<byte[]> huge = List.of(new byte[Backlog.MAX_BYTES + 1]);

    backlog.hold(readers.get(0), huge);
    backlog.hold(readers.get(1), huge);
    backlog.hold(readers.get(2), List.of(new byte[1]));

    assertThat(dropped).isEmpty();
  }

  @Test
  void whenItIsFullTheOneThatHasNotReadForLongestIsDropped() {
    backlog.hold(readers.get(0), List.of(new byte[THIRD]));
    backlog.hold(readers.get(1), List.of(new byte[THIRD]));
    backlog.noteProgress(readers.get(0));

    backlog.hold(readers.get(2), List.of(new byte[THIRD]));

    assertThat(dropped).containsExactly(1);
  }

  @Test
  void anEventThatHasBeenReadTakesNoRoom() {
    for (Backlog.Reader reader : readers.subList(0, 5)) {
      backlog.hold(reader, List.of(new byte[THIRD]));
      backlog.release(reader);
    }
    clock.advance(ofMinutes(5));
    backlog.dropStalled();

    assertThat(dropped).isEmpty();
  }

  @Test
  void onlySoManyMayStallAndNoneForLong() {
    readers.forEach(reader -> backlog.hold(reader, List.of(new byte[1])));
    backlog.dropStalled();
    assertThat(dropped).isEmpty();

    clock.advance(Backlog.LONGEST_STALL);
    backlog.dropStalled();
    assertThat(dropped).hasSize(readers.size() - Backlog.MAX_STALLED).startsWith(0, 1);

    clock.advance(ofMillis(1));
    backlog.dropStalled();
    assertThat(dropped).hasSameSizeAs(readers);
  }
}
