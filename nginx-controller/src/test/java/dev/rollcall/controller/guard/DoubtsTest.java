package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.guard.Simulation.Member;
import dev.rollcall.controller.health.Outcome;
import dev.rollcall.core.catalog.Doubt;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every instance has a TTL of 10 s, and a heartbeat each 5 s. */
class DoubtsTest {
  private final Simulation world = new Simulation();

  @BeforeEach
  void startWithOthersThatAreWell() {
    world.add("others", null, 10);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.05, 1, 2.45, 2.5, 4.95})
  void aServiceThatFallsSilentIsKeptWheneverTheCutComes(double phase) {
    List<Member> pay = world.add("pay", null, 100);
    world.add("more", null, 100);
    world.run(20 + phase);

    silence(pay, 30);

    assertThat(pay).extracting(Member::keptFor).containsOnly(Doubt.SERVICE);
  }

  @ParameterizedTest
  @CsvSource({"9, 0", "2, 0", "2, 2.5", "1, 0"})
  void anInstanceThatFallsSilentAloneIsNeverKept(int count, double phase) {
    List<Member> alone = established("pay", null, count).subList(0, 1);
    world.run(phase);

    silence(alone, 12);

    assertThat(alone).allMatch(each -> each.gone && !each.everKept);
  }

  @Test
  void aHeartbeatThatIsALittleLateIsNotSilence() {
    List<Member> pay =
        List.of(world.add("pay", null, 1, ofSeconds(5)), world.add("pay", null, 2, ofSeconds(5)));
    world.run(20.1);
    silence(pay.subList(0, 1), 6);
    pay.get(1).nextBeat = pay.get(1).nextBeat.plusMillis(400);

    world.run(10);

    assertThat(pay).noneMatch(each -> each.everKept);
  }

  @Test
  void instancesThatNeverSentAHeartbeatAreKeptOnlyThroughAnOutage() {
    List<Member> pay = world.add("pay", null, 3);
    world.registryDown = true;
    silence(pay, 30);
    assertThat(pay).extracting(Member::keptFor).containsOnly(Doubt.REGISTRY);

    world.registryDown = false;
    world.run(9.9);
    assertThat(pay).noneMatch(each -> each.gone);
    world.run(10);
    assertThat(pay).allMatch(each -> each.gone);
  }

  @Test
  void anInstanceThatRegisteredAfterAnOutageIsNotInDoubt() {
    world.registryDown = true;
    world.run(5);
    world.registryDown = false;
    world.run(1);
    List<Member> late = world.add("pay", null, 2);

    silence(late, 12);

    assertThat(late).allMatch(each -> each.gone && !each.everKept);
  }

  @Test
  void aServiceThatStaysSilentAfterAnOutageIsKeptAsSilentTogether() {
    List<Member> pay = established("pay", null, 2);
    world.registryDown = true;
    silence(pay, 20);
    world.registryDown = false;

    world.run(30);

    assertThat(pay).extracting(Member::keptFor).containsOnly(Doubt.SERVICE);
  }

  @ParameterizedTest
  @CsvSource({"3, ZONE", "2,"})
  void aZoneIsSilentWithMoreThanHalfOfIt(int silent, Doubt expected) {
    List<Member> zone =
        IntStream.range(0, 4)
            .mapToObj(number -> world.add("s" + number, number == 0 ? "EAST" : "east", 1).get(0))
            .toList();
    world.run(20);

    silence(zone.subList(0, silent), 30);

    assertThat(zone.subList(0, silent)).allMatch(each -> each.keptFor() == expected);
  }

  @Test
  void mostOfOneServiceIsNeitherAZoneNorTheFleet() {
    List<Member> most = established("pay", "east", 30).subList(0, 29);

    silence(most, 12);

    assertThat(most).allMatch(each -> each.gone && !each.everKept);
  }

  @Test
  void declaredInstancesDoNotHideASilentServiceButCanTakeAnAddressFromIt() {
    List<Member> pay = world.add("pay", null, 2);
    world.declare("pay", 999);
    world.run(20);

    silence(pay, 30);
    assertThat(pay).extracting(Member::keptFor).containsOnly(Doubt.SERVICE);

    world.declare("other", pay.get(0).instance.endpoint().port());
    world.run(1);
    assertThat(pay).extracting(each -> each.gone).containsExactly(true, false);
  }

  @Test
  void aSilentFleetIsKeptThoughEachServiceHasOneInstance() {
    List<Member> fleet = fleetOfLoneInstances();

    silence(fleet, 20);

    assertThat(fleet).extracting(Member::keptFor).containsOnly(Doubt.FLEET);
  }

  @ParameterizedTest
  @EnumSource(
      value = Doubt.class,
      names = {"REGISTRY", "FLEET"})
  void aFleetTooLargeToProbeWithinItsLeasesIsKeptWhole(Doubt cause) {
    List<Member> fleet = largeFleet();
    List<Member> dead = fleet.subList(0, 5);
    dead.forEach(each -> each.answer = Outcome.FAILED);
    world.registryDown = cause == Doubt.REGISTRY;

    silence(fleet, 50);

    assertThat(dead).allMatch(each -> each.gone);
    assertThat(fleet.subList(5, fleet.size())).extracting(Member::keptFor).containsOnly(cause);
  }

  @Test
  void theDeadOfASilentFleetAreDroppedThoughMirrorsWouldHoldThemForTheirTurn() {
    world.timeToDecide = ofSeconds(60);
    List<Member> fleet = fleetOfLoneInstances();
    List<Member> dead = fleet.subList(0, 5);
    dead.forEach(each -> each.answer = Outcome.FAILED);

    silence(fleet, 13);

    assertThat(dead).allMatch(each -> each.gone);
  }

  @Test
  void aLargeFleetThatDiesGetsNoReprieve() {
    List<Member> fleet = largeFleet();
    fleet.forEach(each -> each.answer = Outcome.FAILED);

    silence(fleet, 12);

    assertThat(fleet).allMatch(each -> each.gone);
  }

  @Test
  void aQuietFleetIsOnlySampled() {
    IntStream.range(0, 100).forEach(number -> world.add("s" + number, "zone-" + number % 3, 10));
    world.run(20);
    world.readings = 0;

    world.run(10);

    assertThat(world.readings).as("beside 2,000 heartbeats").isBetween(1, 200);
  }

  @Test
  void aHeartbeatEndsKeepingForItsSenderAlone() {
    List<Member> pay = keptService();
    pay.get(0).beats = true;

    world.run(30);

    assertThat(pay)
        .noneMatch(each -> each.gone)
        .extracting(Member::keptFor)
        .containsExactly(null, Doubt.SERVICE);
  }

  @ParameterizedTest
  @EnumSource(
      value = Outcome.class,
      names = {"FAILED", "TIMED_OUT"})
  void aKeptInstanceThatStopsAnsweringIsDroppedBeforeItsLeaseEnds(Outcome outcome) {
    List<Member> pay = keptService();
    pay.get(0).answer = outcome;

    world.run(7.5);

    assertThat(pay).extracting(each -> each.gone).containsExactly(true, false);
  }

  @Test
  void instancesThatDieTogetherAreNeverKept() {
    List<Member> pay = established("pay", null, 4);
    pay.forEach(each -> each.answer = Outcome.FAILED);

    silence(pay, 12);

    assertThat(pay).allMatch(each -> each.gone && !each.everKept);
  }

  @Test
  void theHoldEndsAtItsMaximumEvenIfTheControllerRestarts() {
    world.maxHold = ofSeconds(60);
    List<Member> pay = keptService();
    world.run(30);
    world.restartController();

    world.run(15);
    assertThat(pay).noneMatch(each -> each.gone);
    world.run(15);
    assertThat(pay).allMatch(each -> each.gone);
  }

  @Test
  void aMaximumOfZeroKeepsNoneThatFellSilentTogether() {
    world.maxHold = Duration.ZERO;
    List<Member> pay = established("pay", null, 4);

    silence(pay, 12);

    assertThat(pay).allMatch(each -> each.gone && !each.everKept);
  }

  @Test
  void aControllerThatStartsJustAfterAnOutageStillGivesTimeToResume() {
    List<Member> pay = established("pay", null, 1);
    world.registryDown = true;
    silence(pay, 20);
    world.registryDown = false;
    world.restartController();

    world.run(11);

    assertThat(pay).noneMatch(each -> each.gone);
  }

  @Test
  void anotherServiceThatNewlyTakesItsAddressEndsKeeping() {
    List<Member> pay = world.add("pay", null, 3);
    world.add("sharing", null, pay.get(1).instance.endpoint().port(), ofSeconds(1));
    world.run(20);
    silence(pay, 20);

    world.add("usurper", null, pay.get(0).instance.endpoint().port(), ofSeconds(1));
    world.add("pay", null, pay.get(2).instance.endpoint().port(), ofSeconds(1));
    world.run(0.1);

    assertThat(pay).extracting(each -> each.gone).containsExactly(true, false, false);
  }

  @Test
  void aMarkThatAnOldReplicaLeavesOnComesOffAfterTheDoubt() {
    List<Member> pay = established("pay", null, 1);
    pay.get(0).beatsThroughOldReplica = true;
    world.registryDown = true;
    world.run(20);
    world.registryDown = false;

    world.run(30);

    assertThat(pay).allMatch(each -> each.everKept && !each.gone && each.keptFor() == null);
  }

  @Test
  void aMarkedInstanceThatSendsHeartbeatsIsNotDroppedForFailingProbes() {
    List<Member> pay = keptService();
    pay.get(0).beats = true;
    pay.get(0).beatsThroughOldReplica = true;
    pay.get(0).answer = Outcome.FAILED;

    world.run(30);

    assertThat(pay).noneMatch(each -> each.gone);
  }

  @Test
  void anInstanceIsKeptThoughTheOnlyOtherOfItsServiceExpiredFirstAndDoesNotAnswer() {
    world.add("more", null, 150);
    List<List<Member>> pairs =
        IntStream.range(0, 10).mapToObj(number -> world.add("s" + number, null, 2)).toList();
    world.run(20.1);
    pairs.forEach(pair -> pair.get(1).answer = Outcome.FAILED);
    world.run(2.5);

    silence(pairs.stream().flatMap(List::stream).toList(), 20);

    assertThat(pairs).allMatch(pair -> pair.get(0).keptFor() == Doubt.SERVICE && pair.get(1).gone);
  }

  private List<Member> established(String service, String zone, int count) {
    List<Member> added = world.add(service, zone, count);
    world.run(20);
    return added;
  }

  /** Going round it once, with a reading, a probe and a renewal, takes longer than a TTL. */
  private List<Member> fleetOfLoneInstances() {
    List<Member> fleet =
        IntStream.range(0, 300)
            .mapToObj(number -> world.add("s" + number, null, 100 + number, ofMillis(number * 16L)))
            .toList();
    world.run(20);
    return fleet;
  }

  private List<Member> largeFleet() {
    List<Member> fleet =
        IntStream.range(0, 60)
            .boxed()
            .flatMap(number -> world.add("s" + number, null, 10).stream())
            .toList();
    world.stepsEachTick = 8;
    world.run(15);
    return fleet;
  }

  private List<Member> keptService() {
    List<Member> pay = established("pay", null, 2);
    silence(pay, 20);
    assertThat(pay).extracting(Member::keptFor).containsOnly(Doubt.SERVICE);
    return pay;
  }

  private void silence(List<Member> members, int seconds) {
    members.forEach(each -> each.beats = false);
    world.run(seconds);
  }
}
