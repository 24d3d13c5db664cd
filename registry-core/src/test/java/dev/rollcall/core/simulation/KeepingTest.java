package dev.rollcall.core.simulation;

import static java.time.Duration.ofSeconds;
import static java.util.Collections.nCopies;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.lease.Lease;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.probe.Outcome;
import dev.rollcall.core.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is kept, and for how long. Every instance has a TTL of 10 s, and a heartbeat each 5 s. */
class KeepingTest {
  private final World world = new World(1);
  private final Node controller = world.startController();
  private Node replica = world.startReplica();

  @BeforeEach
  void startWithOthersThatAreWell() {
    world.run(6);
    world.add("others", null, 10);
  }

  @AfterEach
  void noInvariantBroke() {
    assertThat(world.violations).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "2, 0.1", "2, 2.4", "2, 2.6", "100, 0", "100, 1", "100, 4.95"})
  void aServiceThatFallsSilentIsKeptWheneverTheCutComes(int count, double phase) {
    world.add("more", null, count);
    List<Member> pay = established("pay", null, count);
    world.run(phase);

    silence(pay, 30);

    assertThat(pay).extracting(Member::keptFor).containsOnly(KeepReason.SERVICE);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 130, 240, 4990})
  void aPairIsKeptEvenIfOneBeatJustBeforeTheCutAndTheOtherWasAboutTo(int offset) {
    Member early = world.add("pay", null, 101, 100 + offset);
    Member late = world.add("pay", null, 102, 90 + offset);
    world.time.run(20_095 + offset);

    silence(List.of(early, late), 30);

    assertThat(List.of(early, late)).extracting(Member::keptFor).containsOnly(KeepReason.SERVICE);
  }

  @ParameterizedTest
  @CsvSource({"9, 0", "2, 0", "2, 2.5", "1, 0"})
  void oneThatFallsSilentAloneLeavesWithinASecondAndAHalfOfItsTtl(int count, double phase) {
    Member alone = established("pay", null, count).get(0);
    world.run(phase);

    silence(List.of(alone), 0.1);
    runUntil(alone.heardAt + Member.TTL);
    assertThat(alone.isStored()).isTrue();
    world.run(1.5);

    assertThat(alone.isStored() || alone.everKept).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 200, 300, 400})
  void soItDoesInALargeFleetWhoseRoundsAreFurtherApart(int offset) {
    Member alone = world.add("pay", null, 101, offset);
    world.run(20);
    enlargeFleet();

    silence(List.of(alone), 0.1);
    runUntil(alone.heardAt + Member.TTL + 1500);

    assertThat(alone.isStored()).isFalse();
  }

  @Test
  void inALargeFleetEachShowsAsKeptWithinTwoSecondsOfItsTtl() {
    List<Member> pay = established("pay", null, 20);
    enlargeFleet();

    silence(pay, 0.1);

    for (Member each : pay.stream().sorted(comparing(member -> member.heardAt)).toList()) {
      runUntil(each.heardAt + Member.TTL + 2000);
      assertThat(each.keptFor()).isEqualTo(KeepReason.SERVICE);
    }
  }

  @Test
  void aHeartbeatThatIsALittleLateIsNotSilence() {
    List<Member> pay = established("pay", null, 2);
    pay.get(1).interval = 5300;

    silence(pay.subList(0, 1), 20);

    assertThat(pay).noneMatch(each -> each.everKept);
  }

  @ParameterizedTest
  @ValueSource(ints = {10_100, 10_500, 10_800, 10_900, 11_000, 11_100, 11_200, 11_500})
  void aLateHeartbeatIsNeverAcknowledgedAndThenReaped(int interval) {
    Member late = established("pay", null, 1).get(0);
    late.interval = interval;

    for (int tenth = 0; tenth < 1200; tenth++) {
      world.run(0.1);
      assertThat(late.isStored() || world.time.millis() > late.heardAt + Member.TTL).isTrue();
    }
  }

  @Test
  void instancesThatNeverSentAHeartbeatAreKeptOnlyThroughAnOutage() {
    List<Member> pay = List.of(world.add("pay", null, 101, 0), world.add("pay", null, 102, 0));
    world.run(1);
    replica.crash();
    silence(pay, 30);
    assertThat(pay)
        .extracting(Member::kept)
        .allMatch(kept -> kept.cause() == KeepReason.REGISTRY && kept.until() == null);

    world.startReplica();
    world.run(9.9);
    assertThat(pay).allMatch(each -> each.kept().until() != null);
    world.run(3);
    assertThat(pay).noneMatch(Member::isStored);
  }

  @Test
  void anInstanceThatRegisteredAfterAnOutageIsNotKept() {
    replica.crash();
    world.run(8);
    world.startReplica();
    world.run(1);
    List<Member> late = List.of(world.add("pay", null, 101, 0), world.add("pay", null, 102, 0));
    world.run(0.1);

    silence(late, 11.5);

    assertThat(late).allMatch(each -> each.everLeft && !each.everKept);
  }

  @Test
  void aServiceThatStaysSilentAfterAnOutageIsKeptAsSilentTogether() {
    List<Member> pay = established("pay", null, 2);
    replica.crash();
    silence(pay, 20);

    world.startReplica();
    world.run(30);

    assertThat(pay).extracting(Member::keptFor).containsOnly(KeepReason.SERVICE);
  }

  @Test
  void aProxyThatFailsInFrontOfWellReplicasIsAnOutage() {
    List<Member> pay = established("pay", null, 1);
    controller.leases.noteRegistryInReach(false);

    silence(pay, 60);

    assertThat(pay).extracting(Member::keptFor).containsOnly(KeepReason.REGISTRY);
  }

  @ParameterizedTest
  @CsvSource({"3, ZONE", "2,"})
  void aZoneIsSilentWithMoreThanHalfOfIt(int silent, KeepReason expected) {
    List<Member> zone =
        IntStream.range(0, 4)
            .mapToObj(number -> world.add("s" + number, number == 0 ? "EAST" : "east", 1).get(0))
            .toList();
    world.run(20);

    silence(zone.subList(0, silent), 30);

    assertThat(zone.subList(0, silent))
        .allMatch(each -> each.keptFor() == expected && each.isStored() == (expected != null));
  }

  @Test
  void mostOfOneServiceIsNeitherAZoneNorTheFleet() {
    List<Member> most = established("pay", "east", 30).subList(0, 29);

    silence(most, 12);

    assertThat(most).allMatch(each -> each.everLeft && !each.everKept);
  }

  @Test
  void declaredInstancesStayAndDoNotHideASilentServiceButCanTakeAnAddressFromIt() {
    List<Member> pay = world.add("pay", null, 2);
    Member pod = declare("pay", 999);
    world.run(20);
    silence(pay, 30);
    assertThat(pay).extracting(Member::keptFor).containsOnly(KeepReason.SERVICE);

    declare("other", pay.get(0).instance.endpoint().port());
    world.run(1);

    assertThat(pay).extracting(Member::isStored).containsExactly(false, true);
    assertThat(pod.isStored()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(
      value = KeepReason.class,
      names = {"REGISTRY", "FLEET"})
  void aLargeFleetIsKeptWholeAndMarkedInTimeByAnEtcdThatTakesFewWrites(KeepReason cause) {
    List<Member> fleet =
        IntStream.range(0, 300)
            .boxed()
            .flatMap(number -> world.add("s" + number, null, 10).stream())
            .toList();
    world.run(12);
    // Writing each instance once would take 15 s.
    world.network.costOfAWrite = 5;
    List<Member> dead = fleet.subList(0, 5);
    List<Member> living = fleet.subList(5, fleet.size());
    dead.forEach(Member::die);
    if (cause == KeepReason.REGISTRY) {
      replica.crash();
    }

    silence(fleet, Member.TTL / 1000.0 + 2);
    assertThat(living).extracting(Member::keptFor).containsOnly(cause);
    world.run(8);

    assertThat(dead).noneMatch(Member::isStored);
    assertThat(living).noneMatch(each -> each.everLeft);
    assertThat(world.history())
        .filteredOn(event -> event.is(Event.Kind.KEPT))
        .hasSizeBetween(300, 302);
  }

  @Test
  void aHeartbeatEndsKeepingForItsSenderAlone() {
    List<Member> pay = keptService();

    pay.get(0).beats = true;
    world.run(30);

    assertThat(pay)
        .allMatch(Member::isStored)
        .extracting(Member::keptFor)
        .containsExactly(null, KeepReason.SERVICE);
  }

  @ParameterizedTest
  @EnumSource(
      value = Outcome.class,
      names = {"FAILED", "TIMED_OUT"})
  void aKeptInstanceThatStopsAnsweringLeavesWithinItsTtl(Outcome outcome) {
    List<Member> pay = keptService();

    pay.get(0).answer = outcome;
    world.run(10);

    assertThat(pay).extracting(Member::isStored).containsExactly(false, true);
  }

  @Test
  void inAnOutageTimeoutsCountOnlyIfTheServiceIsInReach() {
    List<Member> pay = world.add("pay", null, 2);
    List<Member> unreachable = established("far", null, 2);
    Stream.concat(Stream.of(pay.get(0)), unreachable.stream())
        .forEach(each -> each.answer = Outcome.TIMED_OUT);

    replica.crash();
    world.run(40);

    assertThat(pay).extracting(Member::isStored).containsExactly(false, true);
    assertThat(unreachable).allMatch(Member::isStored);
  }

  @Test
  void instancesThatDieTogetherAreNeverKept() {
    List<Member> pay = established("pay", null, 4);

    pay.forEach(Member::die);
    world.run(12);

    assertThat(pay).allMatch(each -> each.everLeft && !each.everKept);
  }

  @Test
  void theHoldEndsWhenItSaysEvenIfTheControllerRestarts() {
    world.maxHold = ofSeconds(60);
    controller.crash();
    Node first = world.startController();
    List<Member> pay = keptService();
    Instant until = pay.get(0).kept().until();
    world.run(20);

    first.crash();
    replica.crash();
    world.startController();
    world.startReplica();
    world.time.run(Duration.between(world.time.clock.instant(), until).toMillis() - 100);
    assertThat(pay).allMatch(Member::isStored);
    world.run(1.5);

    assertThat(pay).noneMatch(Member::isStored);
  }

  @Test
  void aMaximumOfZeroKeepsNoneThatFellSilentTogether() {
    world.maxHold = Duration.ZERO;
    controller.crash();
    world.startController();
    List<Member> pay = established("pay", null, 4);

    silence(pay, 12);

    assertThat(pay).allMatch(each -> each.everLeft && !each.everKept);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pay", "usurper"})
  void anInstanceIsNotKeptWhereANewerOneIsHeard(String service) {
    List<Member> pay = established("pay", null, 2);

    silence(pay, 2);
    world.add(service, null, pay.get(0).instance.endpoint().port(), 0);
    world.add(service, null, pay.get(1).instance.endpoint().port(), 0);
    world.run(9.5);

    assertThat(pay).allMatch(each -> each.everLeft && !each.everKept);
  }

  @Test
  void instancesOfOneProcessHaveTheirTimeToResumeAfterACut() {
    List<Member> pay = established("pay", null, 2);
    List<Member> sharing =
        pay.stream()
            .map(each -> world.add("admin", null, each.instance.endpoint().port(), 0))
            .toList();
    world.run(20);
    silence(Stream.concat(pay.stream(), sharing.stream()).toList(), 30);

    sharing.forEach(each -> each.beats = true);
    world.run(5);
    pay.get(0).beats = true;
    world.run(15);

    assertThat(pay).extracting(each -> each.everLeft).containsExactly(false, true);
  }

  @Test
  void instancesOfOneProcessThatRegisteredJustBeforeAnOutageAllResume() {
    Member older = world.add("pay", null, 101, 0);
    Member newer = world.add("admin", null, 101, 500);
    world.run(1);
    replica.crash();
    silence(List.of(older, newer), 30);

    world.startReplica();
    newer.beats = true;
    world.run(8);
    older.beats = true;
    older.beat();
    world.run(20);

    assertThat(List.of(older, newer)).noneMatch(each -> each.everLeft);
  }

  @Test
  void anInstanceIsKeptThoughTheOnlyOtherOfItsServiceLeftFirst() {
    List<Member> pair = established("pay", null, 2);
    world.run(2.6);
    pair.get(0).die();

    silence(pair, 20);

    assertThat(pair.get(0).isStored()).isFalse();
    assertThat(pair.get(1).keptFor()).isEqualTo(KeepReason.SERVICE);
  }

  @Test
  void withNoControllerAReplicaReapsAndKeepsUntilAControllerTakesOver() {
    controller.crash();
    Member dead = world.add("lone", null, 1).get(0);
    List<Member> pay = keptService();

    dead.die();
    world.run(11.5);

    assertThat(dead.isStored()).isFalse();
    assertThat(pay).allMatch(Member::isStored);
    Node next = world.startController();
    world.run(2);
    assertThat(List.of(replica.lock.isHeld(), next.lock.isHeld())).containsExactly(false, true);
  }

  @Test
  void aReplicaThatSaysGoodbyeIsNoOutage() {
    world.startReplica();
    Member alone = established("pay", null, 1).get(0);
    silence(List.of(alone), 4);

    replica.stop();
    runUntil(alone.heardAt + Member.TTL + 1500);

    assertThat(alone.isStored()).isFalse();
  }

  @Test
  void aHeartbeatThatABriefBreakRefusesStillCounts() {
    Member alone = established("pay", null, 1).get(0);
    silence(List.of(alone), 0.1);
    runUntil(alone.heardAt + Member.TTL - 2500);
    replica.connection.cut = true;
    while (replica.mirror.isCurrent()) {
      world.run(0.01);
    }
    replica.connection.cut = false;

    assertThatThrownBy(() -> world.time.await(replica.registry.heartbeat(alone.key())))
        .isInstanceOf(StoreException.class);
    long refusedAt = world.time.millis();
    world.run(5);

    assertThat(alone.protectedAt).as("when it was posted").isGreaterThan(refusedAt);
  }

  @Test
  void aReplicaThatKeepsCrashingDoesNotKeepTheDead() {
    world.startReplica();
    Member dead = established("pay", null, 1).get(0);
    dead.die();

    for (int crash = 0; crash < 5; crash++) {
      replica.crash();
      replica = world.startReplica();
      world.run(8);
    }

    assertThat(dead.isStored()).isFalse();
  }

  @Test
  void nothingLeavesWhileEtcdIsFullAndHeartbeatsAreAnswered() {
    List<Member> pay = established("pay", null, 2);
    pay.get(0).die();

    world.etcd.full = true;
    world.run(60);
    assertThat(pay).allMatch(Member::isStored);
    assertThat(pay.get(1).heardAt).isGreaterThan(world.time.millis() - 6000);
    world.etcd.full = false;
    world.run(12);

    assertThat(pay).extracting(Member::isStored).containsExactly(false, true);
  }

  private List<Member> established(String service, String zone, int count) {
    List<Member> added = world.add(service, zone, count);
    world.run(20);
    return added;
  }

  private Member declare(String service, int port) {
    Member pod = world.add(service, null, port, 0);
    pod.beats = false;
    Instance owned =
        pod.instance.withRegistration(
            pod.instance.registration().withOwner(new Owner("Pod a/b", "", "")));
    world.time.await(controller.registry.register(pod.key(), existing -> owned));
    return pod;
  }

  /** Shows the reaper 50,000 more leases, which never fall silent. */
  private void enlargeFleet() {
    long hash = Keys.hash(declare("pods", 999).key());
    Lease pod =
        controller.leases.view().leases().stream()
            .filter(each -> each.hash() == hash)
            .findFirst()
            .orElseThrow();
    world.distort =
        view ->
            new LeaseTable.View(
                view.revision(),
                Stream.concat(view.leases().stream(), nCopies(50_000, pod).stream()).toList(),
                view.postedAfter(),
                view.outage());
  }

  private List<Member> keptService() {
    List<Member> pay = established("pay", null, 2);
    silence(pay, 20);
    assertThat(pay).extracting(Member::keptFor).containsOnly(KeepReason.SERVICE);
    return pay;
  }

  private void silence(List<Member> members, double seconds) {
    members.forEach(each -> each.beats = false);
    world.run(seconds);
  }

  private void runUntil(long millis) {
    world.time.run(millis - world.time.millis());
  }
}
