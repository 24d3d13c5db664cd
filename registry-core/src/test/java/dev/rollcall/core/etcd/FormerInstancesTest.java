package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Snapshot.Freshness;
import dev.rollcall.core.catalog.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormerInstancesTest {
  private static final Instance A = Instances.at("pay", "a");
  private static final Instance B = Instances.at("pay", "b");
  private static final Duration TTL = ofSeconds(10);
  private static final Duration CAP = ofMinutes(1);

  private final ManualClock clock = new ManualClock();
  private final Contact contact = new Contact(clock);
  private final FormerInstances former = new FormerInstances(clock, contact, CAP);
  private Services inEtcd = Services.NONE;
  private String epoch = "old";
  private Snapshot shown;

  @BeforeEach
  void registerTwo() {
    assertThat(see(arrival(A), arrival(B)).isStale()).isFalse();
    pass(Duration.ZERO);
  }

  @Test
  void aDeleteIsFinalEvenInAnOutage() {
    clock.advance(TTL);

    assertThat(see(departure(A)).services().instances()).containsExactly(B);
  }

  @Test
  void anExpiredInstanceStaysUnmarkedWhileTheGuardDecides() {
    Snapshot deciding = expire(A);
    assertThat(deciding.changes()).isEmpty();
    assertThat(deciding.isStale()).isFalse();
    assertThat(deciding.confirmable().number()).as("before it expired").isEqualTo(4);

    assertThat(pass(FormerInstances.TIME_TO_DECIDE)).containsExactly("a", "b");
    assertThat(pass(ofMillis(1))).containsExactly("b");
    assertThat(shown.confirmable()).isEqualTo(shown.revision());
  }

  @ParameterizedTest
  @CsvSource({
    "FLEET, west, true",
    "REGISTRY, west, true",
    "ZONE, EAST, true",
    "ZONE, west, false",
    "SERVICE, east, false"
  })
  void anExpiredInstanceWaitsForItsTurnWhileAGuardMarksOthersForACauseThatCoversIt(
      Doubt cause, String zone, boolean waits) {
    Instance east = inZone(A, "east");
    see(new Change(A.key(), A, east));
    expire(east);

    for (int turn = 0; turn < 3; turn++) {
      Instance other = inZone(Instances.at("other", "i" + turn), zone);
      see(arrival(other.withKept(new Kept(cause, clock.instant()))));
      assertThat(pass(ofSeconds(4)).contains("a")).isEqualTo(waits);
    }

    assertThat(pass(ofSeconds(2))).as("once the marks have stopped").doesNotContain("a");
  }

  @Test
  void oneThatNeverSentAHeartbeatLeavesAtItsTtl() {
    Instance young = Instances.at("pay", "young");
    see(arrival(young));
    pass(TTL.plusMillis(500));

    assertThat(expire(young).changes()).containsExactly(Change.expiry(young));
  }

  @Test
  void anInstanceThatExpiresAfterAStallIsKeptUntilItHasHadTimeToReturn() {
    clock.advance(ofSeconds(15));
    contact.noteAnswer("any", 1);
    Snapshot thawed = expire(A);
    assertThat(thawed.freshness()).isEqualTo(Freshness.RECOVERING);
    assertThat(thawed.services().instance(A.key()).orElseThrow().kept().cause())
        .isEqualTo(Doubt.ETCD);

    assertThat(pass(TTL)).containsExactly("a", "b");
    assertThat(pass(ofMillis(1))).containsExactly("b");
  }

  @Test
  void instancesLostInAWipeStayUntilTheyHaveHadTimeToReturn() {
    Snapshot wiped = wipe(A, B);
    assertThat(wiped.freshness()).isEqualTo(Freshness.RECOVERING);
    assertThat(wiped.services().instances().map(each -> each.withKept(null))).containsExactly(A, B);
    assertThat(wiped.revision().hasReached(wiped.former().get(A.key())))
        .as("may be written back")
        .isFalse();

    assertThat(pass(TTL)).containsExactly("a", "b");
    assertThat(pass(ofMillis(1))).isEmpty();
    assertThat(shown.isStale()).isFalse();
  }

  @Test
  void theHoldAfterAWipeEndsAtTheCapHoweverLongTheTtlAndHoweverOftenItIsProlonged() {
    Instance lasting = A.withRegistration(A.registration().withLifetime(Lifetime.ofTtl(3600)));
    see(new Change(A.key(), A, lasting));
    wipe(lasting, B);

    for (int round = 0; round < 12; round++) {
      former.prolong(B.key(), Doubt.REGISTRY);
      assertThat(pass(CAP.dividedBy(12))).containsExactly("a", "b");
    }
    assertThat(pass(ofMillis(1))).isEmpty();
  }

  @Test
  void aReturnEndsTheHoldAndIsNoArrival() {
    Instance held = wipe(A, B).services().instance(A.key()).orElseThrow();

    assertThat(see(arrival(A)).changes()).containsExactly(new Change(A.key(), held, A));
    assertThat(see(arrival(B)).isStale()).isFalse();
  }

  @Test
  void aTombstoneEndsTheHoldAtOnce() {
    wipe(A, B);

    assertThat(see(Freshness.CURRENT, Map.of(), Set.of(A.key()), false).former())
        .containsOnlyKeys(B.key());
    assertThat(pass(Duration.ZERO)).containsExactly("b");
  }

  @Test
  void afterMissedEventsNoFormerInstanceMayBeWrittenBack() {
    Snapshot before = expire(A);
    Snapshot after = see(Freshness.CURRENT, Map.of(), Set.of(), true);

    assertThat(before.revision().hasReached(before.former().get(A.key()))).isTrue();
    assertThat(after.revision().hasReached(after.former().get(A.key()))).isFalse();
  }

  @Test
  void aSecondOutageGivesAFormerInstanceItsTimeToReturnAgain() {
    wipe(A, B);
    pass(ofSeconds(2));
    clock.advance(ofSeconds(15));
    contact.noteAnswer("any", 1);

    assertThat(pass(TTL)).containsExactly("a", "b");
    assertThat(pass(ofMillis(1))).isEmpty();
  }

  @Test
  void noneLeavesWhileEtcdIsOutOfReach() {
    wipe(A, B);
    see(Freshness.DISCONNECTED, Map.of(), Set.of(), false);

    assertThat(pass(TTL.multipliedBy(2))).containsExactly("a", "b");
    assertThat(shown.isDisconnected()).isTrue();
  }

  /** Lets time pass with etcd answering, and gives the ids that the catalog then has. */
  private List<String> pass(Duration time) {
    for (int step = 0; step < 100; step++) {
      clock.advance(time.dividedBy(100));
      contact.noteAnswer("any", 1);
    }
    former.endOverdue().ifPresent(snapshot -> shown = snapshot);
    return shown.services().instances().map(each -> each.key().id()).toList();
  }

  private Snapshot wipe(Instance... lost) {
    epoch += "+";
    return see(Stream.of(lost).map(FormerInstancesTest::departure).toArray(Change[]::new));
  }

  private Snapshot expire(Instance instance) {
    return see(
        Freshness.CURRENT,
        Map.of(instance.key(), new Revision(epoch, 4)),
        Set.of(),
        false,
        departure(instance));
  }

  private Snapshot see(Change... changes) {
    return see(Freshness.CURRENT, Map.of(), Set.of(), false, changes);
  }

  private Snapshot see(
      Freshness freshness,
      Map<InstanceKey, Revision> expired,
      Set<InstanceKey> deleted,
      boolean missedEvents,
      Change... changes) {
    inEtcd = inEtcd.with(List.of(changes));
    Snapshot snapshot =
        new Snapshot(
            new Revision(epoch, 5),
            freshness,
            inEtcd,
            List.of(changes),
            Map.of(),
            Maintenances.NONE,
            GatewayReport.NONE,
            Controllers.NONE);
    shown = former.addTo(new Mirrored(snapshot, expired, deleted, missedEvents));
    return shown;
  }

  private static Change arrival(Instance instance) {
    return new Change(instance.key(), null, instance);
  }

  private static Change departure(Instance instance) {
    return new Change(instance.key(), instance, null);
  }

  private static Instance inZone(Instance instance, String zone) {
    return instance.withRegistration(
        instance.registration().withTraits(new Traits(1, zone, null, Map.of())));
  }
}
