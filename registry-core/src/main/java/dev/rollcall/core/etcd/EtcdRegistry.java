package dev.rollcall.core.etcd;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Unknowns;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamps;
import io.etcd.jetcd.ByteSequence;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Mono;

/** Stores each instance under one key with one lease. */
final class EtcdRegistry implements Registry {
  private static final Duration UNMARK_DEADLINE = ofSeconds(1);

  /** After an outage every heartbeat finds a mark, and so many writes would starve the rest. */
  private static final int UNMARKS_AT_ONCE = 16;

  private final Semaphore unmarks = new Semaphore(UNMARKS_AT_ONCE);
  private final Etcd etcd;
  private final Mirror mirror;
  private final Rows rows;

  EtcdRegistry(Etcd etcd, Mirror mirror, Stamps stamps) {
    this.etcd = etcd;
    this.mirror = mirror;
    this.rows = new Rows(etcd, mirror, stamps);
  }

  @Override
  public Mono<Registered> register(InstanceKey key, Function<Optional<Instance>, Instance> merge) {
    return rows.attempt(
        key,
        current ->
            current
                .map(row -> Mono.just(Optional.of(row.instance())))
                // A former instance's override and health carry over.
                .orElseGet(() -> mirror.without(key).map(shown -> shown.services().instance(key)))
                .map(
                    existing ->
                        merge
                            .apply(existing)
                            .withKept(null)
                            .withUnknowns(existing.map(Instance::unknowns).orElse(Unknowns.NONE)))
                .delayUntil(next -> store(current, next).flatMap(mirror::showing))
                .map(stored -> new Registered(stored, current.isEmpty())));
  }

  @Override
  public Mono<Instance> update(InstanceKey key, UnaryOperator<Instance> change) {
    return rows.update(key, change);
  }

  @Override
  public Mono<Instance> heartbeat(InstanceKey key) {
    return Etcd.inTime(
            Mono.defer(() -> renew(mirror.row(key)))
                .switchIfEmpty(Mono.defer(() -> rows.read(key).flatMap(this::renew))))
        .flatMap(renewed -> renewed.kept() == null ? Mono.just(renewed) : unmark(renewed));
  }

  @Override
  public Mono<Boolean> deregister(InstanceKey key) {
    return Mono.defer(
        () -> {
          boolean former = mirror.isFormer(key);
          return Etcd.inTime(rows.delete(key, stamp -> InstanceEvents.deregistered(key, stamp)))
              .map(deleted -> deleted || former);
        });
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

  private Mono<Long> store(Optional<Row> current, Instance next) {
    return current
        .filter(
            row ->
                row.lease() != 0 && row.instance().lifetime().ttl().equals(next.lifetime().ttl()))
        .map(row -> rows.rewriteAndRenew(row, next))
        .orElseGet(() -> rows.moveToNewLease(current, next));
  }

  private Mono<Instance> renew(Optional<Row> row) {
    return row.map(
            found ->
                etcd.renew(found.lease()).filter(alive -> alive).map(alive -> found.instance()))
        .orElse(Mono.empty());
  }

  /**
   * The lease has been renewed, so a heartbeat succeeds even if the mark must wait for the next.
   */
  private Mono<Instance> unmark(Instance renewed) {
    if (!unmarks.tryAcquire()) {
      return Mono.just(renewed);
    }
    return rows.update(renewed.key(), instance -> instance.withKept(null))
        .timeout(UNMARK_DEADLINE)
        .doFinally(signal -> unmarks.release())
        .onErrorReturn(renewed);
  }
}
