package dev.rollcall.controller.canary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How often the default rules are wrong. At 5,000 requests a second, gateways send a sample. */
class TrialOddsTest {
  private static final boolean FULL = Boolean.parseBoolean(System.getenv("ROLLCALL_TEST_FULL"));

  /** A quiet service gives the least to judge by, and costs the least to play. */
  @ParameterizedTest
  @CsvSource({
    "5, 0, 100",
    "5, 0.03, 300",
    "100, 0, 50",
    "100, 0.03, 50",
    "5000, 0, 10",
    "5000, 0.03, 10"
  })
  void anEqualVersionRarelyFailsAndOneWithTenPointsMoreErrorsRarelyPasses(
      int perSecond, double errorShare, int brief) {
    int trials = FULL ? 1000 : brief;

    long wronglyFailed = trials - passed(trials, perSecond, errorShare, errorShare);
    long wronglyPassed = passed(trials, perSecond, errorShare, errorShare + 0.1);

    System.out.printf(
        "FIGURE of %d trials at %d a second and %s errors: %d equal failed, %d worse passed%n",
        trials, perSecond, errorShare, wronglyFailed, wronglyPassed);
    assertThat(List.of(wronglyFailed, wronglyPassed)).allMatch(wrong -> 100 * wrong < trials);
  }

  private static long passed(
      int trials, int perSecond, double stableErrors, double candidateErrors) {
    return LongStream.range(0, trials)
        .parallel()
        .filter(
            seed -> {
              Rehearsal pay = new Rehearsal(seed).add("v1-a");
              pay.perSecond = perSecond;
              pay.weight = perSecond > 1000 ? 10 : 1;
              pay.round();
              return pay.behave("v1", stableErrors, 100)
                  .behave("v2", candidateErrors, 100)
                  .add("v2-a")
                  .passes("v2");
            })
        .count();
  }
}
