package dev.rollcall.core.etcd;

import com.google.common.collect.Lists;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Short forms for the parts of etcd's transactions. */
final class Txns {
  /** etcd takes 128 operations in a transaction. */
  private static final int OPERATIONS_AT_ONCE = 100;

  private Txns() {}

  static Cmp lastWritten(ByteSequence key, long revision) {
    return new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(revision));
  }

  static Cmp absent(ByteSequence key) {
    return lastWritten(key, 0);
  }

  static Cmp present(ByteSequence key) {
    return new Cmp(key, Cmp.Op.GREATER, CmpTarget.modRevision(0));
  }

  static Op put(ByteSequence key, String value) {
    return Op.put(key, Keys.bytes(value), PutOption.DEFAULT);
  }

  static Op when(Cmp condition, Op operation) {
    return Op.txn(new Cmp[] {condition}, new Op[] {operation}, new Op[0]);
  }

  /** Commits any number of operations on different keys, in as many transactions as that takes. */
  static Mono<Void> commitAll(Etcd etcd, List<Op> operations) {
    return Flux.fromIterable(Lists.partition(operations, OPERATIONS_AT_ONCE))
        .concatMap(
            part ->
                etcd.call(
                    client -> client.getKVClient().txn().Then(part.toArray(Op[]::new)).commit()))
        .then();
  }
}
