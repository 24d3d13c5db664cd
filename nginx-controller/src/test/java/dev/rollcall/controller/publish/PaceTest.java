package dev.rollcall.controller.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  @Test
  void pausesLeastAfterALoneChange() {
    assertThat(Pace.QUIET.after(1, START).pause()).isEqualTo(Pace.MIN_PAUSE);
  }

  @Test
  void keepsUpWithTwoChangesASecond() {
    assertThat(filesInAMinute(500)).isEqualTo(120);
  }

  @Test
  void mergesFiveChangesASecondIntoAboutOneFileASecond() {
    assertThat(filesInAMinute(200)).isBetween(60, 80);
  }

  @Test
  void forgetsABurstOfAnySizeWithinSeconds() {
    Pace burst = Pace.QUIET.after(10_000, START);

    assertThat(burst.pause()).isEqualTo(Pace.MAX_PAUSE);
    assertThat(burst.after(1, START.plusSeconds(3)).pause()).isEqualTo(Pace.MIN_PAUSE);
  }

  private static int filesInAMinute(int millisBetweenChanges) {
    Pace pace = Pace.QUIET;
    int files = 0;
    int waiting = 0;
    long pausedUntil = 0;
    for (int millis = 0; millis < 60_000; millis++) {
      waiting += millis % millisBetweenChanges == 0 ? 1 : 0;
      if (waiting > 0 && millis >= pausedUntil) {
        pace = pace.after(waiting, START.plusMillis(millis));
        pausedUntil = millis + pace.pause().toMillis();
        waiting = 0;
        files++;
      }
    }
    return files;
  }
}
