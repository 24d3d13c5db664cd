package dev.rollcall.core.etcd;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.watch.WatchEvent;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MirrorStateTest {

  private static final Instance A = Instances.at("pay", "a");
  private static final Instance B = Instances.at("pay", "b");

  private final MirrorState state = new MirrorState();

  @BeforeEach
  void loadOneInstance() {
    load(
        new Revision("e", 10),
        Stream.of(stored(A, 5), stored(Keys.witness(A.key()), ByteSequence.EMPTY, 5)));
    assertThat(state.take(true).snapshot().changes()).containsExactly(new Change(A.key(), null, A));
  }

  @Test
  void eachSnapshotHoldsTheChangesSinceTheLast() {
    put(stored(B, 11));
    state.apply(new WatchEvent(stored(A, 12), null, WatchEvent.EventType.DELETE));

    Snapshot snapshot = state.take(true).snapshot();

    assertThat(snapshot.changes())
        .containsExactly(new Change(B.key(), null, B), new Change(A.key(), A, null));
    assertThat(snapshot.services().instances()).containsExactly(B);
    assertThat(snapshot.revision()).isEqualTo(new Revision("e", 12));
    assertThat(state.take(true).snapshot().changes()).isEmpty();
  }

  @Test
  void aListingGivesWhatTheWatchMissed() {
    load(new Revision("e", 20), Stream.of(stored(B, 15)));

    assertThat(state.take(true).snapshot().changes())
        .containsExactly(new Change(A.key(), A, null), new Change(B.key(), null, B));
  }

  @Test
  void rewritingAnInstanceAsItWasIsNoChange() {
    put(stored(A, 11));

    assertThat(state.take(true).snapshot().changes()).isEmpty();
    assertThat(state.row(A.key()).orElseThrow().modRevision()).isEqualTo(11);
  }

  @Test
  void aListingThatFailsMidwayChangesNothing() {
    Stream<KeyValue> failing =
        Stream.of(stored(B, 15), null).map(page -> requireNonNull(page, "etcd has gone"));

    assertThatThrownBy(() -> load(new Revision("e", 20), failing)).hasMessage("etcd has gone");

    Snapshot snapshot = state.take(false).snapshot();
    assertThat(snapshot.services().instances()).containsExactly(A);
    assertThat(snapshot.revision().number()).isEqualTo(10);
    assertThat(snapshot.isDisconnected()).isTrue();
  }

  @Test
  void anEqualRevisionInAnotherEpochIsReadAnew() {
    Instance other = A.withOverride(Status.DOWN);

    load(new Revision("f", 6), Stream.of(stored(other, 5)));

    assertThat(state.take(true).snapshot().services().instances()).containsExactly(other);
  }

  @Test
  void aBarrierMovesTheRevisionButAControllersRecordDoesNot() {
    put(stored(Keys.BARRIER, ByteSequence.EMPTY, 11));
    put(stored(Keys.controller("one"), ByteSequence.EMPTY, 12));

    Snapshot snapshot = state.take(true).snapshot();

    assertThat(snapshot.revision().number()).isEqualTo(11);
    assertThat(snapshot.controllers().names()).containsExactly("one");
    assertThat(state.position().number()).isEqualTo(12);
  }

  @Test
  void unreadableAndUnknownKeysAreSkipped() {
    load(
        new Revision("e", 20),
        Stream.of(
            stored(Keys.GATEWAYS, Keys.bytes("not JSON"), 11),
            stored(A, 5),
            stored(Keys.instance(B.key()), Keys.bytes("{}"), 12),
            stored(Keys.bytes("/rollcall/v1/later"), Keys.bytes("x"), 13)));

    assertThat(state.take(true).snapshot().services().instances()).containsExactly(A);
  }

  @Test
  void anInstanceHasExpiredIfItsWitnessWentInTheSameRevision() {
    delete(Keys.instance(A.key()), 11);
    delete(Keys.witness(A.key()), 11);

    assertThat(state.take(true).expired()).containsExactly(entry(A.key(), new Revision("e", 10)));
  }

  @Test
  void anInstanceThatWentBeforeItsWitnessWasDeletedThoughNoTombstoneSaysSo() {
    delete(Keys.instance(A.key()), 11);
    delete(Keys.witness(A.key()), 12);

    assertThat(state.take(true).expired()).isEmpty();
  }

  @Test
  void aTombstoneNamesAnInstanceWhetherOrNotItIsStored() {
    put(stored(Keys.TOMBSTONE, Keys.instance(B.key()), 11));
    Mirrored taken = state.take(true);

    assertThat(taken.deleted()).containsExactly(B.key());
    assertThat(taken.snapshot().revision().number()).isEqualTo(11);
  }

  @Test
  void anInstanceLacksAWitnessUntilOneIsStoredAndAgainOnceThatHasGone() {
    put(stored(B, 11));
    assertThat(state.withoutWitness()).extracting(Row::instance).containsExactly(B);

    put(stored(Keys.witness(B.key()), ByteSequence.EMPTY, 12));
    assertThat(state.withoutWitness()).isEmpty();

    delete(Keys.witness(B.key()), 13);
    assertThat(state.withoutWitness()).extracting(Row::instance).containsExactly(B);
  }

  @Test
  void aListingIsExplainedOnceItsDeparturesAndItsTombstoneHaveBeenSeen() {
    KeyValue tombstone = stored(Keys.TOMBSTONE, Keys.instance(B.key()), 12);
    MirrorState.Listed listed = state.read(new Revision("e", 20), Stream.of(tombstone));
    assertThat(state.explains(listed)).isFalse();

    delete(Keys.instance(A.key()), 11);
    assertThat(state.explains(listed)).isFalse();

    put(tombstone);
    state.load(listed);
    assertThat(state.take(true).missedEvents()).isFalse();
  }

  private void load(Revision revision, Stream<KeyValue> keys) {
    state.load(state.read(revision, keys));
  }

  private void delete(ByteSequence key, long revision) {
    state.apply(
        new WatchEvent(
            stored(key, ByteSequence.EMPTY, revision), null, WatchEvent.EventType.DELETE));
  }

  private void put(KeyValue stored) {
    state.apply(new WatchEvent(stored, null, WatchEvent.EventType.PUT));
  }

  private static KeyValue stored(Instance instance, long revision) {
    return stored(Keys.instance(instance.key()), Values.encode(instance), revision);
  }

  private static KeyValue stored(ByteSequence key, ByteSequence value, long revision) {
    return new KeyValue(
        io.etcd.jetcd.api.KeyValue.newBuilder()
            .setKey(ByteString.copyFrom(key.getBytes()))
            .setValue(ByteString.copyFrom(value.getBytes()))
            .setModRevision(revision)
            .setLease(7)
            .build(),
        ByteSequence.EMPTY);
  }
}
