package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.history.Event;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A write about one instance, which happens only if all its conditions hold.
 *
 * @param bytes the size of its value
 */
record Swap(InstanceKey key, List<Cmp> conditions, List<Op> operations, int bytes) {
  /** Stores an instance, if its key is still as it was read. A new lease gets a witness. */
  static Swap of(Optional<Row> current, Instance next, long lease) {
    InstanceKey key = next.key();
    ByteSequence value = Values.encode(next);
    Op put = put(Keys.instance(key), value, lease);
    boolean sameLease = current.filter(row -> row.lease() == lease).isPresent();
    return new Swap(
        key,
        List.of(unchanged(key, current)),
        sameLease ? List.of(put) : List.of(put, witness(key, lease)),
        value.size());
  }

  static Swap addingWitness(Row row) {
    InstanceKey key = row.instance().key();
    return new Swap(
        key, List.of(unchanged(key, Optional.of(row))), List.of(witness(key, row.lease())), 0);
  }

  static Cmp unchanged(InstanceKey key, Optional<Row> read) {
    return Txns.lastWritten(Keys.instance(key), read.map(Row::modRevision).orElse(0L));
  }

  /** Adds the condition that no instance has been deleted since a revision. */
  Swap unlessDeletedSince(Revision known) {
    Cmp noTombstone =
        new Cmp(Keys.TOMBSTONE, Cmp.Op.LESS, CmpTarget.modRevision(known.number() + 1));
    return new Swap(
        key,
        Stream.concat(conditions.stream(), Stream.of(noTombstone)).toList(),
        operations,
        bytes);
  }

  /** Adds the events that tell of the write, so that neither can be stored without the other. */
  Swap with(List<Event> events) {
    return new Swap(
        key,
        conditions,
        Stream.concat(operations.stream(), events.stream().map(StoredEvent::put)).toList(),
        bytes);
  }

  Op toOp() {
    return Op.txn(conditions.toArray(Cmp[]::new), operations.toArray(Op[]::new), new Op[0]);
  }

  private static Op witness(InstanceKey key, long lease) {
    return put(Keys.witness(key), ByteSequence.EMPTY, lease);
  }

  private static Op put(ByteSequence key, ByteSequence value, long lease) {
    return Op.put(key, value, PutOption.builder().withLeaseId(lease).build());
  }
}
