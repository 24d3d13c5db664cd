package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Locks;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
import reactor.core.publisher.Mono;

/** A lock is a leased key that names its holder. */
final class EtcdLocks implements Locks {
  private static final int TTL_SECONDS = 10;

  private final Etcd etcd;

  EtcdLocks(Etcd etcd) {
    this.etcd = etcd;
  }

  @Override
  public Mono<Boolean> hold(String lock, String holder) {
    ByteSequence key = Keys.lock(lock);
    ByteSequence value = Keys.bytes(holder);
    return Etcd.inTime(
        etcd.call(client -> client.getKVClient().get(key))
            .flatMap(
                found -> {
                  if (found.getKvs().isEmpty()) {
                    return take(key, value);
                  }
                  KeyValue held = found.getKvs().get(0);
                  return held.getValue().equals(value)
                      ? etcd.renew(held.getLease())
                      : Mono.just(false);
                }));
  }

  private Mono<Boolean> take(ByteSequence key, ByteSequence value) {
    return etcd.grant(TTL_SECONDS)
        .flatMap(
            lease ->
                etcd.call(
                    client ->
                        client
                            .getKVClient()
                            .txn()
                            .If(new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(0)))
                            .Then(
                                Op.put(key, value, PutOption.builder().withLeaseId(lease).build()))
                            .commit()))
        .map(TxnResponse::isSucceeded);
  }
}
