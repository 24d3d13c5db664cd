package dev.rollcall.controller.canary;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Exclusion;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.TrialShares;
import dev.rollcall.core.routes.CanaryRules;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialTest {
  private final Rehearsal pay = new Rehearsal(1).add("v1-a", "v1-b", "v1-c");

  @BeforeEach
  void adopt() {
    pay.round();
  }

  @Test
  void atFirstTheVersionWithTheMostRoutableWeightIsStable() {
    Rehearsal mixed = new Rehearsal(1).add("v1-a", "v2-a", "v2-b");
    mixed.add("v1-b", Status.DOWN);
    mixed.add("v1-c", Status.DOWN);

    mixed.run(1);

    assertThat(mixed.canary.stable()).contains("v2");
    assertThat(mixed.canary.running().orElseThrow().version()).isEqualTo("v1");
  }

  @Test
  void aGoodVersionTakesEachStepForItsIntervalAndBecomesStable() {
    pay.add("v2-a");

    pay.run(59);
    assertThat(share("v2")).isEqualTo(500);
    pay.run(2);
    assertThat(share("v2")).isEqualTo(2500);
    pay.run(58);
    assertThat(pay.canary.state()).isEqualTo(Canary.State.RUNNING);
    pay.run(3);

    assertThat(pay.canary.state()).isEqualTo(Canary.State.STABLE);
    assertThat(pay.canary.stable()).contains("v2");
    assertThat(pay.service().instances()).allMatch(each -> each.trial() == null);
  }

  @Test
  void aVersionGetsNoMoreThanItsShareOfTheWeightAlsoAfterTheStableOneIsScaledUp() {
    pay.add("v2-a");
    pay.run(61);

    pay.add("v1-d", "v1-e", "v1-f", "v1-g", "v1-h", "v1-i");

    assertThat(share("v2")).isEqualTo(1000);
    assertThat(pay.passes("v2")).isTrue();
  }

  @Test
  void aClearFailureEndsTheStepEarlyAndTakesTheVersionOut() {
    pay.behave("v2", 1, 100).add("v2-a");

    pay.run(4);

    assertThat(pay.canary.state()).isEqualTo(Canary.State.FAILED);
    assertThat(pay.canary.reason()).contains("Version v2 failed", "(100.0%)", "(0.0%)");
    assertThat(exclusions("v2-a")).containsExactly(Exclusion.CANARY_FAILED);
  }

  @ParameterizedTest
  @CsvSource({"100, 300, false", "100, 150, true", "1, 3, true"})
  void aVersionIsTooSlowOnlyByBothTheFactorAndFiftyMilliseconds(
      int stable, int candidate, boolean passes) {
    pay.perSecond = 1000;
    pay.behave("v1", 0, stable).behave("v2", 0, candidate).add("v2-a");

    assertThat(pay.passes("v2")).as(pay.canary.reason()).isEqualTo(passes);
  }

  @Test
  void aSlowFirstFewSecondsFailNothing() {
    pay.perSecond = 2000;
    pay.behave("v2", 0, 3000).add("v2-a");
    pay.run(8);

    assertThat(pay.behave("v2", 0, 100).passes("v2")).isTrue();
  }

  @Test
  void anOutageThatBothVersionsShareFailsNothing() {
    pay.add("v2-a");
    pay.run(70);

    assertThat(pay.behave("v1", 0.5, 100).behave("v2", 0.5, 100).passes("v2")).isTrue();
  }

  @Test
  void withNoTrafficATrialWaitsUnlessItNeedsNoRequest() {
    pay.perSecond = 0;
    pay.add("v2-a");

    pay.run(3600);
    assertThat(pay.canary.running().orElseThrow().step()).isOne();

    pay.rules = new CanaryRules(List.of(5, 25), ofSeconds(60), 0, 2, 2);
    assertThat(pay.passes("v2")).isTrue();
  }

  @Test
  void requestsThatOnlyTheNewVersionGetsEndNoStep() {
    pay.add("v2-a");
    pay.round();
    Counts pinned = new Counts();
    IntStream.range(0, 1000)
        .forEach(
            each ->
                pinned.add(new Sample(Optional.of("status 500"), 0, 1, 1, pay.now, pay.now), true));
    Evidence evidence = new Evidence(Duration.ofHours(1), Duration.ZERO, new Counts(), pinned);

    assertThat(new Trial(pay.service(), pay.rules, evidence, pay.now).after(pay.canary))
        .isEqualTo(pay.canary);
  }

  @Test
  void aSecondNewVersionGetsNothingUntilTheFirstHasAVerdict() {
    pay.add("v2-a", "v3-a");

    pay.run(10);
    assertThat(List.of(share("v2"), share("v3"))).containsExactly(500, 0);
    pay.behave("v2", 1, 100).run(10);

    assertThat(List.of(share("v2"), share("v3"))).containsExactly(0, 500);
    assertThat(pay.passes("v3")).isTrue();
    assertThat(exclusions("v2-a")).containsExactly(Exclusion.CANARY_FAILED);
  }

  @Test
  void aVersionThatOncePassedIsStableAgainWithNoTrial() {
    pay.add("v2-a");
    assertThat(pay.passes("v2")).isTrue();
    pay.remove("v1-a", "v1-b", "v1-c");
    pay.round();

    pay.add("V1-d");
    assertThat(share("v1")).isEqualTo(5000);
    pay.round();

    assertThat(pay.canary.state()).isEqualTo(Canary.State.STABLE);
    assertThat(pay.canary.stable()).contains("v1");
  }

  @Test
  void aFailedVersionStaysFailedWhenItComesBack() {
    pay.behave("v2", 1, 100).add("v2-a");
    assertThat(pay.passes("v2")).isFalse();
    pay.remove("v2-a");
    pay.round();
    assertThat(pay.canary.state()).isEqualTo(Canary.State.STABLE);

    pay.add("v2-b");
    assertThat(exclusions("v2-b")).containsExactly(Exclusion.CANARY_FAILED);
    pay.round();

    assertThat(pay.canary.state()).isEqualTo(Canary.State.FAILED);
  }

  @Test
  void withNoRoutableStableInstanceAVersionTakesAllEvenIfItHasFailed() {
    pay.behave("v2", 1, 100).add("v2-a");
    assertThat(pay.passes("v2")).isFalse();

    pay.remove("v1-a", "v1-b", "v1-c");
    pay.run(600);
    assertThat(share("v2")).isEqualTo(TrialShares.WHOLE);
    assertThat(pay.canary.state()).isEqualTo(Canary.State.FAILED);

    pay.add("v1-d");
    assertThat(exclusions("v2-a")).containsExactly(Exclusion.CANARY_FAILED);
  }

  @Test
  void aTrialWaitsWhileTheStableVersionIsOutAndPassesOnceThatHasLeft() {
    pay.add("v2-a");
    pay.remove("v1-b", "v1-c");
    pay.add("v1-a", Status.DOWN);

    pay.run(600);
    assertThat(share("v2")).isEqualTo(TrialShares.WHOLE);
    assertThat(pay.canary.running().orElseThrow().step()).isOne();
    pay.remove("v1-a");
    pay.run(59);
    assertThat(pay.canary.state()).isEqualTo(Canary.State.RUNNING);
    pay.run(2);

    assertThat(pay.canary.stable()).contains("v2");
  }

  @Test
  void aVersionThatLeavesHalfWayGetsNoVerdict() {
    pay.add("v2-a");
    pay.run(70);

    pay.remove("v2-a");
    pay.round();

    assertThat(pay.canary.state()).isEqualTo(Canary.State.STABLE);
    assertThat(pay.canary.verdictOn("v2")).isEmpty();
  }

  @Test
  void aNewLeaderBeginsTheStepAgain() {
    pay.add("v2-a");
    pay.run(115);

    pay.changeLeader();
    pay.run(59);

    assertThat(pay.canary.running().orElseThrow().step()).isEqualTo(2);
    assertThat(pay.passes("v2")).isTrue();
  }

  @Test
  void editedStepsApplyToTheRunningTrial() {
    pay.add("v2-a");
    pay.run(70);

    pay.rules = new CanaryRules(List.of(10), ofSeconds(60), 50, 2, 2);
    pay.round();

    assertThat(share("v2")).isEqualTo(1000);
  }

  private int share(String version) {
    return TrialShares.of(pay.service().behindGateway()).basisPointsOf(version);
  }

  private Set<Exclusion> exclusions(String id) {
    return pay.service().exclusions(pay.service().instance(id).orElseThrow());
  }
}
