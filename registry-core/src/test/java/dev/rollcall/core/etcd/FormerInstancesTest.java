package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Snapshot.Freshness;
import dev.rollcall.core.catalog.Status;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FormerInstancesTest {

  private static final Instance A = Instances.at("pay", "a");
  private static final Instance B = Instances.at("pay", "b");
  private static final Duration TTL = ofSeconds(10);

  private final ManualClock clock = new ManualClock();
  private final FormerInstances former = new FormerInstances(clock);
  private Services inEtcd = Services.NONE;

  @BeforeEach
  void registerTwo() {
    assertThat(see("old", arrival(A), arrival(B)).isStale()).isFalse();
  }

  @Test
  void aDepartureWithinAnEpochIsFinal() {
    assertThat(see("old", departure(A)).services().instances()).containsExactly(B);
  }

  @Test
  void instancesLostInAWipeStayUntilTheyHaveHadTimeToReturn() {
    Snapshot wiped = wipe();
    assertThat(wiped.services().instances()).containsExactly(A, B);
    assertThat(wiped.changes()).isEmpty();
    assertThat(wiped.freshness()).isEqualTo(Freshness.RECOVERING);

    clock.advance(TTL);
    assertThat(former.hasExpired()).isFalse();
    clock.advance(ofMillis(1));
    assertThat(former.hasExpired()).isTrue();

    Snapshot after = see("new");
    assertThat(after.changes()).containsExactlyInAnyOrder(departure(A), departure(B));
    assertThat(after.services().instances()).isEmpty();
    assertThat(after.isStale()).isFalse();
  }

  @Test
  void aReturnIsNewsOnlyIfTheInstanceHasChanged() {
    wipe();
    Instance changed = B.withOverride(Status.DOWN);

    assertThat(see("new", arrival(A)).changes()).isEmpty();
    Snapshot all = see("new", arrival(changed));

    assertThat(all.changes()).containsExactly(new Change(B.key(), B, changed));
    assertThat(all.isStale()).isFalse();
  }

  @Test
  void oneThatIsWrittenAndDeletedLeavesAtOnce() {
    wipe();

    assertThat(see("new", arrival(A), departure(A)).services().instances()).containsExactly(B);
  }

  @Test
  void aSecondWipeGivesNoMoreTime() {
    wipe();
    clock.advance(TTL);
    see("newer");
    clock.advance(ofMillis(1));

    assertThat(see("newer").services().instances()).isEmpty();
  }

  @Test
  void noneLeavesWhileEtcdIsOutOfReach() {
    wipe();
    clock.advance(TTL.multipliedBy(2));

    Snapshot snapshot = see(Freshness.DISCONNECTED, "new");

    assertThat(snapshot.services().instances()).containsExactly(A, B);
    assertThat(snapshot.isDisconnected()).isTrue();
  }

  private Snapshot wipe() {
    return see("new", departure(A), departure(B));
  }

  private Snapshot see(String epoch, Change... changes) {
    return see(Freshness.CURRENT, epoch, changes);
  }

  private Snapshot see(Freshness freshness, String epoch, Change... changes) {
    inEtcd = inEtcd.with(List.of(changes));
    return former.addTo(
        new Snapshot(
            new Revision(epoch, 1),
            freshness,
            inEtcd,
            List.of(changes),
            GatewayReport.NONE,
            Set.of()));
  }

  private static Change arrival(Instance instance) {
    return new Change(instance.key(), null, instance);
  }

  private static Change departure(Instance instance) {
    return new Change(instance.key(), instance, null);
  }
}
