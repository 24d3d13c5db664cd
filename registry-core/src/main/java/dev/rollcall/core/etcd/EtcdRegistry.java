package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Unknowns;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.options.DeleteOption;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Keeps each instance under one key with one lease. Writes are compare-and-swap: the first try goes
 * by the mirror, which is nearly always right, and later ones by what etcd says.
 */
final class EtcdRegistry implements Registry {
  /** Someone else changed the key first. */
  private static final class Conflict extends RuntimeException {
    Conflict() {
      super(null, null, false, false);
    }
  }

  private final Etcd etcd;
  private final Mirror mirror;

  EtcdRegistry(Etcd etcd, Mirror mirror) {
    this.etcd = etcd;
    this.mirror = mirror;
  }

  @Override
  public Mono<Registered> register(InstanceKey key, Function<Optional<Instance>, Instance> merge) {
    return attempt(
        key,
        current -> {
          // A former instance's override and health carry over the wipe.
          Optional<Instance> existing = current.map(Row::instance).or(() -> formerInstance(key));
          Instance next =
              merge
                  .apply(existing)
                  .withUnknowns(existing.map(Instance::unknowns).orElse(Unknowns.NONE));
          return current
              .filter(row -> row.lease() != 0 && ttl(row.instance()) == ttl(next))
              .map(row -> swapAndRenew(row, next))
              .orElseGet(() -> swapToNewLease(current, next))
              .flatMap(mirror::showing)
              .thenReturn(new Registered(next, current.isEmpty()));
        });
  }

  @Override
  public Mono<Instance> update(InstanceKey key, UnaryOperator<Instance> change) {
    return attempt(
        key,
        current -> {
          if (current.isEmpty()) {
            return confirmAbsent(key);
          }
          Instance next = change.apply(current.get().instance());
          return swap(current, next, current.get().lease())
              .flatMap(mirror::showing)
              .thenReturn(next);
        });
  }

  @Override
  public Mono<Instance> heartbeat(InstanceKey key) {
    return Etcd.inTime(
        Mono.defer(() -> renew(mirror.row(key)))
            .switchIfEmpty(Mono.defer(() -> read(key).flatMap(this::renew))));
  }

  @Override
  public Mono<Void> replaceLease(InstanceKey key) {
    return attempt(
            key,
            current ->
                current.map(row -> swapToNewLease(current, row.instance())).orElse(Mono.empty()))
        .then();
  }

  @Override
  public Mono<Boolean> deregister(InstanceKey key) {
    // A former instance has no key. One is written and then deleted, so that every mirror drops it.
    Optional<Instance> former =
        mirror.isLoaded() && mirror.row(key).isEmpty() ? formerInstance(key) : Optional.empty();
    return Mono.justOrEmpty(former)
        .flatMap(instance -> register(key, existing -> existing.orElse(instance)))
        .then(delete(key));
  }

  private Mono<Boolean> delete(InstanceKey key) {
    DeleteOption withValue = DeleteOption.builder().withPrevKV(true).build();
    return Etcd.inTime(
        etcd.call(client -> client.getKVClient().delete(Keys.instance(key), withValue))
            .flatMap(
                deleted -> {
                  if (deleted.getPrevKvs().isEmpty()) {
                    return Mono.just(false);
                  }
                  return Mono.when(
                          etcd.release(deleted.getPrevKvs().get(0).getLease()),
                          mirror.showing(deleted.getHeader().getRevision()))
                      .thenReturn(true);
                }));
  }

  @Override
  public Mono<Revision> barrier() {
    return Etcd.inTime(
        etcd.call(client -> client.getKVClient().put(Keys.BARRIER, ByteSequence.EMPTY))
            .map(put -> put.getHeader().getRevision())
            .flatMap(
                number ->
                    mirror
                        .showing(number)
                        .map(shown -> new Revision(shown.revision().epoch(), number))));
  }

  private <T> Mono<T> attempt(InstanceKey key, Function<Optional<Row>, Mono<T>> write) {
    Mono<T> retries =
        Mono.defer(() -> read(key).flatMap(write))
            .retryWhen(Retry.indefinitely().filter(Conflict.class::isInstance));
    return Etcd.inTime(
        Mono.defer(() -> write.apply(mirror.row(key)))
            .onErrorResume(Conflict.class, conflict -> retries));
  }

  /**
   * Writes the key and renews its lease side by side. If the lease has ended, the key went with it,
   * which counts as a conflict.
   */
  private Mono<Long> swapAndRenew(Row current, Instance next) {
    return Mono.zip(etcd.renew(current.lease()), swap(Optional.of(current), next, current.lease()))
        .flatMap(both -> both.getT1() ? Mono.just(both.getT2()) : Mono.error(new Conflict()));
  }

  private Mono<Long> swapToNewLease(Optional<Row> current, Instance next) {
    return etcd.grant(ttl(next))
        .flatMap(
            lease ->
                swap(current, next, lease)
                    .onErrorResume(
                        Conflict.class, lost -> etcd.release(lease).then(Mono.error(lost)))
                    .delayUntil(
                        revision ->
                            current.map(old -> etcd.release(old.lease())).orElse(Mono.empty())));
  }

  /**
   * Writes an instance and gives its key's revision. An unchanged instance is only read back, so
   * that registering again writes nothing.
   */
  private Mono<Long> swap(Optional<Row> current, Instance next, long lease) {
    long expected = current.map(Row::modRevision).orElse(0L);
    if (current.filter(row -> row.lease() == lease && row.instance().equals(next)).isPresent()) {
      return read(next.key())
          .flatMap(
              found -> found.equals(current) ? Mono.just(expected) : Mono.error(new Conflict()));
    }
    return etcd.swap(Keys.instance(next.key()), expected, Values.encode(next), lease)
        .flatMap(
            revision ->
                revision.isPresent()
                    ? Mono.just(revision.getAsLong())
                    : Mono.error(new Conflict()));
  }

  private <T> Mono<T> confirmAbsent(InstanceKey key) {
    return read(key)
        .flatMap(found -> found.isPresent() ? Mono.error(new Conflict()) : Mono.empty());
  }

  private Mono<Instance> renew(Optional<Row> row) {
    return row.map(
            found ->
                etcd.renew(found.lease()).filter(alive -> alive).map(alive -> found.instance()))
        .orElse(Mono.empty());
  }

  private Mono<Optional<Row>> read(InstanceKey key) {
    return etcd.call(client -> client.getKVClient().get(Keys.instance(key)))
        .map(answer -> answer.getKvs().stream().findFirst().map(stored -> Row.decode(key, stored)));
  }

  private Optional<Instance> formerInstance(InstanceKey key) {
    Snapshot snapshot = mirror.snapshot();
    return snapshot.freshness() == Snapshot.Freshness.RECOVERING
        ? snapshot.services().instance(key)
        : Optional.empty();
  }

  private static int ttl(Instance instance) {
    return instance.registration().lifetime().ttlSeconds();
  }
}
