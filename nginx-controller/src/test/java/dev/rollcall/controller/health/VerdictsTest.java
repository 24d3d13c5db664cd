package dev.rollcall.controller.health;

import static dev.rollcall.core.probe.Outcome.FAILED;
import static dev.rollcall.core.probe.Outcome.PASSED;
import static dev.rollcall.core.probe.Outcome.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.MemoryCatalog;
import dev.rollcall.core.probe.Outcome;
import dev.rollcall.core.probe.Probe;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every instance here has an interval of 2 s and a threshold of 3. */
class VerdictsTest {

  private final MemoryCatalog catalog = new MemoryCatalog();
  private final Verdicts verdicts = new Verdicts();
  private Instant now = Instant.EPOCH;

  @Test
  void losingTrafficTakesTheThresholdAndOnePassBringsItBack() {
    add(Health.PASSING, "a");

    assertThat(healthAfter(FAILED, FAILED, FAILED, FAILED, PASSED))
        .containsExactly(
            Health.PASSING, Health.PASSING, Health.FAILING, Health.FAILING, Health.PASSING);
  }

  @Test
  void aPassStartsTheCountOver() {
    add(Health.PASSING, "a");

    assertThat(healthAfter(FAILED, FAILED, PASSED, FAILED, FAILED)).containsOnly(Health.PASSING);
  }

  @Test
  void aNewInstanceIsPendingUntilItsFirstPassOrTheThreshold() {
    add(Health.PENDING, "a");

    assertThat(healthAfter(TIMED_OUT, FAILED, TIMED_OUT))
        .containsExactly(Health.PENDING, Health.PENDING, Health.FAILING);
  }

  @ParameterizedTest
  @CsvSource({"PASSED, 2000", "FAILED, 1000"})
  void anInstanceThatHasBegunToFailIsProbedTwiceAsOften(Outcome outcome, long millis) {
    add(Health.PASSING, "a");
    probeAll(Map.of("a", outcome));

    assertThat(verdicts.takeDue(now.plusMillis(millis - 1), 9)).isEmpty();
    assertThat(verdicts.takeDue(now.plusMillis(millis), 9)).hasSize(1);
    assertThat(verdicts.takeDue(now.plusSeconds(60), 9)).as("while that probe runs").isEmpty();
  }

  @Test
  void timeoutsCountOnlyWhileAnotherPassingInstanceAnswers() {
    add(Health.PASSING, "a", "b");

    IntStream.range(0, 10).forEach(round -> probeAll(Map.of("a", TIMED_OUT, "b", TIMED_OUT)));
    assertThat(health()).containsExactly(Health.TIMING_OUT, Health.TIMING_OUT);
    assertThat(catalog.snapshot().services().named("pay").orElseThrow().routable()).hasSize(2);
    assertThat(verdicts.servicesCutOff()).isOne();

    IntStream.range(0, 4).forEach(round -> probeAll(Map.of("a", PASSED, "b", TIMED_OUT)));
    assertThat(health()).containsExactly(Health.PASSING, Health.FAILING);
    assertThat(verdicts.servicesCutOff()).isZero();
  }

  @Test
  void refusalsCountAlsoWhenEveryInstanceRefuses() {
    add(Health.PASSING, "a", "b");

    IntStream.range(0, 3).forEach(round -> probeAll(Map.of("a", FAILED, "b", FAILED)));

    assertThat(health()).containsExactly(Health.FAILING, Health.FAILING);
  }

  @Test
  void aNewCauseIsRecordedOnceTwoProbesInARowHaveFoundIt() {
    catalog.put(
        Instances.checked("pay", "a", Health.PENDING)
            .withHealth(Health.FAILING, new HealthFailure("old", now)));
    verdicts.follow(catalog.snapshot().services());
    Verdicts.Target target = verdicts.takeDue(now, 1).get(0);

    assertThat(
            Stream.of("old", "old", "new", "other", "new", "new")
                .map(finding -> verdicts.restate(target, new Probe(FAILED, finding)).isPresent()))
        .containsExactly(false, false, false, false, false, true);
  }

  private void add(Health health, String... ids) {
    Stream.of(ids).forEach(id -> catalog.put(Instances.checked("pay", id, health)));
  }

  private List<Health> healthAfter(Outcome... outcomes) {
    List<Health> seen = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      probeAll(Map.of("a", outcome));
      seen.addAll(health());
    }
    return seen;
  }

  private void probeAll(Map<String, Outcome> outcomes) {
    now = now.plusSeconds(2);
    verdicts.follow(catalog.snapshot().services());
    List<Verdicts.Target> due = verdicts.takeDue(now, 9);
    assertThat(due).hasSameSizeAs(outcomes.keySet());
    for (Verdicts.Target target : due) {
      verdicts
          .record(target, outcomes.get(target.instance().key().id()), now)
          .ifPresent(verdict -> catalog.put(target.instance().withHealth(verdict)));
    }
  }

  private List<Health> health() {
    return catalog.snapshot().services().instances().map(Instance::health).toList();
  }
}
