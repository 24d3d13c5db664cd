package dev.rollcall.api.security;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.ManualClock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RefusalLogTest {
  private final ManualClock clock = new ManualClock();
  private final RefusalLog refusals = new RefusalLog(clock);

  @Test
  void eachScopeIsLoggedOnceAMinute() {
    assertThat(Stream.of("write.pay", "write.pay", "write.shop").map(refusals::isNews))
        .containsExactly(true, false, true);

    clock.advance(ofSeconds(61));

    assertThat(refusals.isNews("write.pay")).isTrue();
  }

  @Test
  void madeUpNamesCannotFloodTheLog() {
    assertThat(IntStream.range(0, 10_000).filter(number -> refusals.isNews("write.s" + number)))
        .hasSizeBetween(1, 50);
  }
}
