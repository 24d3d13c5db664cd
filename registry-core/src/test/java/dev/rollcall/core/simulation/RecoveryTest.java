package dev.rollcall.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.Txn;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is written back after etcd has lost its data, and by whom. */
class RecoveryTest {
  private final World world = new World(1);
  private final Node replica = world.startReplica();
  private final Node controller = world.startController();
  private List<Member> pay;

  @BeforeEach
  void startThreeInstances() {
    pay = world.add("pay", null, 3);
    world.run(20);
  }

  @AfterEach
  void noInvariantBroke() {
    assertThat(world.violations).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void memoryWinsOverARestore(long bump) {
    FakeEtcd.Backup backup = world.etcd.backUp();
    world.run(1);
    Member newer = world.add("pay", null, 1).get(0);
    overrideOneAndDeleteAnother();

    world.etcd.stop();
    world.etcd.restore(backup, bump);
    world.etcd.start();
    world.run(5);

    assertThat(newer.isStored() && !newer.everLeft).isTrue();
    assertOverrideAndDeleteHold();
  }

  @Test
  void theNewestMemoryWinsThoughAnOlderOneComesFirst() {
    controller.connection.freeze();
    controller.connection.cut = true;
    overrideOneAndDeleteAnother();

    world.etcd.stop();
    world.etcd.wipe();
    controller.connection.cut = false;
    controller.connection.thaw();
    replica.connection.freeze();
    world.run(5);
    world.etcd.start();
    world.run(0.5);
    replica.connection.thaw();
    world.run(5);

    assertOverrideAndDeleteHold();
    assertThat(controller.mirror.snapshot().services().instance(pay.get(1).key())).isEmpty();
  }

  @Test
  void aMemoryThatComesLateAddsToWhatANewProcessBegan() {
    overrideOneAndDeleteAnother();
    pay.get(2).beats = false;
    controller.connection.freeze();
    replica.crash();
    world.etcd.stop();
    world.etcd.wipe();
    world.etcd.start();
    world.startReplica();
    Member newer = world.add("pay", null, 1).get(0);
    world.run(10);

    controller.connection.thaw();
    world.run(6);

    assertThat(newer.isStored() && !newer.everLeft).isTrue();
    assertThat(pay.get(2).isStored()).isTrue();
    assertOverrideAndDeleteHold();
  }

  @Test
  void aNewProcessThatHasListedARestoreAcknowledgesNothingOnceThereIsABid() {
    FakeEtcd.Backup backup = world.etcd.backUp();
    world.run(10);
    world.etcd.stop();
    world.etcd.restore(backup, 1_000_000);
    List.of(replica, controller).forEach(node -> node.connection.freeze());
    world.etcd.start();
    Node fresh = world.startReplica();
    world.run(0.5);
    List.of(replica, controller).forEach(node -> node.connection.thaw());
    world.run(1.4);

    pay.get(1).die();
    world.time.await(
        fresh
            .registry
            .deregister(pay.get(1).key())
            .onErrorComplete()
            .doOnNext(done -> pay.get(1).deregistered = true));
    world.run(5);

    assertThat(pay.get(1).isStored()).isNotEqualTo(pay.get(1).deregistered);
  }

  @Test
  void aRecordThatSomeoneHasSpoiltStillExpires() {
    pay.get(0).die();
    world.etcd.commit(Txn.of(Txn.put(Keys.instance(pay.get(0).key()), "not JSON")));

    world.run(11.5);

    assertThat(pay.get(0).isStored()).isFalse();
  }

  @Test
  void theRegularListingNeitherDelaysAnExpiryNorShowsAsStale() {
    List<Snapshot> seen = new ArrayList<>();
    controller.mirror.snapshots().subscribe(seen::add);
    world.run(575);

    pay.get(0).die();
    world.run(11.5);

    assertThat(pay.get(0).isStored()).isFalse();
    assertThat(seen).noneMatch(Snapshot::isStale);
  }

  private void overrideOneAndDeleteAnother() {
    pay.get(1).die();
    world.time.await(
        replica.registry.update(pay.get(0).key(), each -> each.withOverride(Status.DOWN)));
    world.time.await(replica.registry.deregister(pay.get(1).key()));
    pay.get(1).deregistered = true;
    world.run(1);
  }

  private void assertOverrideAndDeleteHold() {
    InstanceKey key = pay.get(0).key();
    assertThat(Values.decodeInstance(key, world.etcd.get(Keys.instance(key)).value()).override())
        .isEqualTo(Status.DOWN);
    assertThat(pay.get(1).isStored()).isFalse();
  }
}
