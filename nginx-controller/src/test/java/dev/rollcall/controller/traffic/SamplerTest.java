package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SamplerTest {
  private Instant now = Instant.EPOCH;
  private final Sampler sampler = new Sampler(100, now);

  @Test
  void theWeightRisesAtOnceToWhatTheRateNeeds() {
    assertThat(run(100, 10)).isZero();
    assertThat(run(5000, 2)).isOne();
    assertThat(sampler.weight()).isEqualTo(100);
  }

  @Test
  void aRateThatWaversAroundAStepChangesItOnce() {
    assertThat(run(110, 10) + run(90, 300) + run(110, 10) + run(0, 50) + run(110, 10)).isOne();
  }

  @Test
  void itFallsAStepForEachQuietMinuteAndNoLowerThanOne() {
    run(5000, 2);
    assertThat(run(0, 70)).isOne();
    assertThat(run(0, 600)).isOne();
    assertThat(sampler.weight()).isOne();
  }

  /** Returns how often the weight changed. */
  private int run(int perSecond, int seconds) {
    int changes = 0;
    for (int second = 0; second < seconds; second++) {
      sampler.note(new Line(perSecond, 200, 0, "pay", "-", List.of()));
      now = now.plusSeconds(1);
      changes += sampler.adjust(now) ? 1 : 0;
    }
    return changes;
  }
}
