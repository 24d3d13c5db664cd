package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.history.Stamps;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.PutOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Reads and writes instances' keys. Writes are compare-and-swap: the first try goes by the mirror,
 * which is nearly always right, and later ones by what etcd says.
 */
final class Rows {
  /** Someone else changed the key first. */
  private static final class Conflict extends RuntimeException {
    Conflict() {
      super(null, null, false, false);
    }
  }

  private record Deletion(long revision, List<KeyValue> keys) {}

  private static final DeleteOption WITH_VALUE = DeleteOption.builder().withPrevKV(true).build();

  private final Etcd etcd;
  private final Mirror mirror;
  private final Stamps stamps;

  Rows(Etcd etcd, Mirror mirror, Stamps stamps) {
    this.stamps = stamps;
    this.etcd = etcd;
    this.mirror = mirror;
  }

  /** Runs a write with an instance's row, and again whenever that turns out to have changed. */
  <T> Mono<T> attempt(InstanceKey key, Function<Optional<Row>, Mono<T>> write) {
    Mono<T> retries =
        Mono.defer(() -> read(key).flatMap(write))
            .retryWhen(Retry.indefinitely().filter(Conflict.class::isInstance));
    return Etcd.inTime(
        Mono.defer(() -> write.apply(mirror.row(key)))
            .onErrorResume(Conflict.class, conflict -> retries));
  }

  Mono<Optional<Row>> read(InstanceKey key) {
    return etcd.call(client -> client.getKVClient().get(Keys.instance(key)))
        .map(answer -> answer.getKvs().stream().findFirst().map(stored -> Row.decode(key, stored)));
  }

  /** Changes an instance on the lease that it has. Empty if it is not registered. */
  Mono<Instance> update(InstanceKey key, UnaryOperator<Instance> change) {
    return attempt(
        key,
        current -> {
          if (current.isEmpty()) {
            return confirm(key, current).then(Mono.empty());
          }
          Instance next = change.apply(current.get().instance());
          return rewrite(current.get(), next).flatMap(mirror::showing).thenReturn(next);
        });
  }

  /**
   * Writes the key and renews its lease side by side. If the lease has ended, the key went with it,
   * which counts as a conflict.
   */
  Mono<Long> rewriteAndRenew(Row current, Instance next) {
    return Mono.zip(etcd.renew(current.lease()), rewrite(current, next))
        .flatMap(both -> both.getT1() ? Mono.just(both.getT2()) : Mono.error(new Conflict()));
  }

  Mono<Long> moveToNewLease(Optional<Row> current, Instance next) {
    return onNewLease(
            next, lease -> Swap.of(current, next, lease), current.map(Row::instance).orElse(null))
        .delayUntil(revision -> current.map(old -> etcd.release(old.lease())).orElse(Mono.empty()));
  }

  /** Writes back an instance that had expired by a revision, unless a delete has come since. */
  Mono<Long> restore(Instance expired, Revision known) {
    return onNewLease(
        expired,
        lease -> Swap.of(Optional.empty(), expired, lease).unlessDeletedSince(known),
        expired.withKept(null));
  }

  /** Deletes an instance's key, and tells whether there was one. */
  Mono<Boolean> delete(InstanceKey key, Function<Stamp, Event> event, Cmp... conditions) {
    Op tombstone = Op.put(Keys.TOMBSTONE, Keys.instance(key), PutOption.DEFAULT);
    return stamps
        .next()
        .map(event.andThen(StoredEvent::put))
        .map(
            told -> mirror.isFormer(key) ? told : Txns.when(Txns.present(Keys.instance(key)), told))
        .flatMap(told -> commit(conditions, told, deleteOf(key), tombstone))
        // A full etcd takes no tombstone or event. Where there is no key, a mirror may be holding
        // the instance, and nothing else would tell it.
        .onErrorResume(
            Etcd::isFull,
            full ->
                deleteAlone(key, conditions)
                    .filter(deletion -> !deletion.keys().isEmpty())
                    .switchIfEmpty(Mono.error(full)))
        .flatMap(deletion -> afterDelete(key, deletion));
  }

  /** Past its quota, etcd 3.4.16 refuses every transaction, but still takes a plain delete. */
  private Mono<Deletion> deleteAlone(InstanceKey key, Cmp[] conditions) {
    return conditions.length > 0
        ? commit(conditions, deleteOf(key))
        : etcd.call(client -> client.getKVClient().delete(Keys.instance(key), WITH_VALUE))
            .map(answer -> new Deletion(answer.getHeader().getRevision(), answer.getPrevKvs()));
  }

  private Mono<Boolean> afterDelete(InstanceKey key, Deletion deletion) {
    Mono<Snapshot> shown = mirror.showing(deletion.revision());
    if (deletion.keys().isEmpty()) {
      return mirror.isFormer(key) ? shown.thenReturn(false) : Mono.just(false);
    }
    return Mono.when(etcd.release(deletion.keys().get(0).getLease()), shown).thenReturn(true);
  }

  private Mono<Deletion> commit(Cmp[] conditions, Op... operations) {
    return etcd.call(client -> client.getKVClient().txn().If(conditions).Then(operations).commit())
        .filter(TxnResponse::isSucceeded)
        .switchIfEmpty(Mono.error(Conflict::new))
        .map(
            answer ->
                new Deletion(
                    answer.getHeader().getRevision(),
                    answer.getDeleteResponses().get(0).getPrevKvs()));
  }

  private static Op deleteOf(InstanceKey key) {
    return Op.delete(Keys.instance(key), WITH_VALUE);
  }

  private Mono<Long> onNewLease(
      Instance instance, Function<Long, Swap> swap, @Nullable Instance before) {
    return etcd.grant(instance.lifetime().ttlSeconds())
        .flatMap(
            lease ->
                send(swap.apply(lease), before, instance)
                    .onErrorResume(
                        Conflict.class, lost -> etcd.release(lease).then(Mono.error(lost))));
  }

  /**
   * Gives the key's revision. An unchanged instance is only read back, so that registering again
   * writes nothing.
   */
  private Mono<Long> rewrite(Row current, Instance next) {
    return current.instance().equals(next)
        ? confirm(next.key(), Optional.of(current)).thenReturn(current.modRevision())
        : send(Swap.of(Optional.of(current), next, current.lease()), current.instance(), next);
  }

  private Mono<Void> confirm(InstanceKey key, Optional<Row> expected) {
    return read(key)
        .flatMap(found -> found.equals(expected) ? Mono.empty() : Mono.error(new Conflict()));
  }

  private Mono<Long> send(Swap swap, @Nullable Instance before, Instance after) {
    return stamps
        .next()
        .flatMap(stamp -> etcd.swap(swap.with(InstanceEvents.between(before, after, stamp))))
        .flatMap(
            revision ->
                revision.isPresent()
                    ? Mono.just(revision.getAsLong())
                    : Mono.error(new Conflict()));
  }
}
