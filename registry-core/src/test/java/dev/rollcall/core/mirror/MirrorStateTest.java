package dev.rollcall.core.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredCanary;
import dev.rollcall.core.format.StoredKept;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MirrorStateTest {
  private static final Instance A = Instances.at("pay", "a");
  private static final Instance B = Instances.at("shop", "b");
  private static final Maintenance PAY =
      new Maintenance("patch", new Selector(null, null, "pay", null), null, null, Instant.EPOCH);

  private final MirrorState state = new MirrorState();

  @BeforeEach
  void loadOneInstance() {
    state.load(List.of(stored(A, 5)), new Revision("e", 10));
    assertThat(changes()).containsExactly(new Change(A.key(), null, A));
  }

  @Test
  void eachSnapshotHoldsTheChangesSinceTheLast() {
    state.apply(stored(B, 11));
    state.apply(deleted(Keys.instance(A.key()), 12));

    Snapshot snapshot = state.take(false);

    assertThat(snapshot.changes())
        .containsExactly(new Change(B.key(), null, B), new Change(A.key(), A, null));
    assertThat(snapshot.services().instances()).containsExactly(B);
    assertThat(snapshot.revision()).isEqualTo(new Revision("e", 12));
    assertThat(changes()).isEmpty();
  }

  @Test
  void aListingGivesWhatTheWatchMissed() {
    state.load(List.of(stored(B, 15)), new Revision("e", 20));

    assertThat(changes())
        .containsExactly(new Change(A.key(), A, null), new Change(B.key(), null, B));
  }

  @Test
  void rewritingAnInstanceAsItWasIsNoChange() {
    state.apply(stored(A, 11));

    assertThat(changes()).isEmpty();
    assertThat(state.row(A.key()).orElseThrow().revision()).isEqualTo(11);
  }

  @Test
  void aBarrierMovesTheRevisionButAControllersRecordAndAPostDoNot() {
    state.apply(stored(Keys.BARRIER, ByteString.EMPTY, 11));
    state.apply(stored(Keys.CONTROLLERS + "one", ByteString.EMPTY, 12));
    Snapshot snapshot = state.take(false);
    state.apply(stored(Keys.CONTROLLERS + "one", ByteString.EMPTY, 13));
    state.apply(stored(Keys.POSTS + "one", ByteString.EMPTY, 14));

    assertThat(snapshot.revision().number()).isEqualTo(11);
    assertThat(snapshot.pools().controllers().names()).containsExactly("one");
    assertThat(state.take(false).addsNothingTo(snapshot)).isTrue();
  }

  @Test
  void unreadableAndUnknownKeysAreSkipped() {
    ByteString junk = ByteString.copyFromUtf8("{}");
    state.load(
        List.of(
            stored(Keys.GATEWAYS, junk, 11),
            stored(Keys.KEPT, junk, 11),
            stored(A, 5),
            stored(Keys.instance(B.key()), junk, 12),
            stored(Keys.INSTANCES + "odd", junk, 12),
            stored(Keys.CATALOG + "later", junk, 13)),
        new Revision("e", 20));

    assertThat(state.take(false).services().instances()).containsExactly(A);
  }

  @Test
  void startingAndLiftingMaintenanceChangeOnlyTheInstancesItCovers() {
    Instance marked = A.withMaintenance(List.of(PAY));
    state.apply(stored(B, 11));
    changes();

    state.apply(stored(Keys.maintenance("patch"), Values.encode(PAY), 12));
    assertThat(changes()).containsExactly(new Change(A.key(), A, marked));
    state.apply(deleted(Keys.maintenance("patch"), 13));
    assertThat(changes()).containsExactly(new Change(A.key(), marked, A));
  }

  @Test
  void aNewcomerArrivesWithItsMaintenanceAndItsMark() {
    Instance newcomer = Instances.at("pay", "c");
    Kept kept = new Kept(KeepReason.ZONE, Instant.EPOCH, null);

    state.load(
        List.of(
            stored(newcomer, 11),
            stored(Keys.KEPT, StoredKept.encode(Map.of(Keys.hash(newcomer.key()), kept)), 12),
            stored(Keys.maintenance("patch"), Values.encode(PAY), 13)),
        new Revision("e", 20));

    assertThat(changes())
        .containsExactly(
            new Change(A.key(), A, null),
            new Change(
                newcomer.key(), null, newcomer.withKept(kept).withMaintenance(List.of(PAY))));
  }

  @Test
  void aFailedVersionIsRoutableOnlyWhileItsServiceHasNoOtherInstance() {
    Instance other =
        Instances.of("pay", "new", A.endpoint(), Status.UP, new Traits(1, null, "v2", Map.of()));
    Canary canary = Canary.of("here", "pay", Instant.EPOCH).failing("", "Errors", Instant.EPOCH);

    state.apply(stored(Keys.canary("pay"), StoredCanary.encode(canary), 11));
    assertThat(state.take(false).services().isRoutable(A.key())).isTrue();
    state.apply(stored(other, 12));
    assertThat(state.take(false).services().isRoutable(A.key())).isFalse();
    state.apply(stored(A.withHealth(Health.PASSING), 13));
    assertThat(state.take(false).services().isRoutable(A.key())).isFalse();
    state.apply(deleted(Keys.instance(other.key()), 14));
    assertThat(state.take(false).services().isRoutable(A.key())).isTrue();
  }

  private List<Change> changes() {
    return state.take(false).changes();
  }

  private static KeyValue stored(Instance instance, long revision) {
    return stored(Keys.instance(instance.key()), Values.encode(instance), revision);
  }

  private static KeyValue stored(String key, ByteString value, long revision) {
    return new KeyValue(key, value, revision, 1, 0);
  }

  private static KeyValue deleted(String key, long revision) {
    return new KeyValue(key, ByteString.EMPTY, revision, 0, 0);
  }
}
