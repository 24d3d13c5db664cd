package dev.rollcall.core.etcd;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Leases;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamps;
import io.etcd.jetcd.options.LeaseOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Acts on leases in place of the instances that own them. */
final class EtcdLeases implements Leases {
  private static final int WITNESSES_AT_ONCE = 64;

  private final Etcd etcd;
  private final Mirror mirror;
  private final Rows rows;
  private final Clock clock;

  EtcdLeases(Etcd etcd, Mirror mirror, Stamps stamps, Clock clock) {
    this.etcd = etcd;
    this.mirror = mirror;
    this.rows = new Rows(etcd, mirror, stamps);
    this.clock = clock;
  }

  @Override
  public Mono<Duration> timeLeft(InstanceKey key) {
    return Mono.justOrEmpty(mirror.row(key))
        .flatMap(
            row ->
                etcd.call(
                    client -> client.getLeaseClient().timeToLive(row.lease(), LeaseOption.DEFAULT)))
        .filter(answer -> answer.getGrantedTTL() > 0)
        .map(answer -> ofSeconds(Math.max(0, answer.getTTL())));
  }

  @Override
  public Mono<InstanceKey> renew(InstanceKey key) {
    return Mono.justOrEmpty(mirror.row(key))
        .filterWhen(row -> Etcd.inTime(etcd.renew(row.lease())))
        .map(row -> key);
  }

  @Override
  public Mono<Boolean> keep(InstanceKey key, Doubt cause) {
    return Mono.defer(
            () ->
                mirror
                    .row(key)
                    .map(row -> renewAndMark(row, cause))
                    .orElseGet(() -> restore(key, cause)))
        .onErrorResume(Etcd::isFull, full -> Mono.just(false));
  }

  @Override
  public Mono<Void> unmark(InstanceKey key) {
    return rows.update(key, instance -> instance.withKept(null)).then();
  }

  @Override
  public Mono<Void> drop(Instance instance) {
    InstanceKey key = instance.key();
    return rows.attempt(
            key,
            current ->
                current
                        .map(row -> row.instance().equals(instance.withMaintenance(List.of())))
                        .orElseGet(() -> mirror.isFormer(key))
                    ? rows.delete(
                        key,
                        stamp -> InstanceEvents.dropped(instance, stamp),
                        Swap.unchanged(key, current))
                    : Mono.empty())
        .then();
  }

  @Override
  public Mono<Void> replace(InstanceKey key) {
    return rows.attempt(
            key,
            current ->
                current
                    .map(row -> rows.moveToNewLease(current, row.instance()))
                    .orElse(Mono.empty()))
        .then();
  }

  @Override
  public Flux<InstanceKey> addWitnesses() {
    return Flux.fromIterable(mirror.withoutWitness())
        .flatMap(
            row -> etcd.swap(Swap.addingWitness(row)).thenReturn(row.instance().key()),
            WITNESSES_AT_ONCE);
  }

  private Mono<Boolean> renewAndMark(Row row, Doubt cause) {
    Instance instance = row.instance();
    Mono<?> marking =
        isMarked(instance, cause)
            ? Mono.just(instance)
            : rows.update(instance.key(), current -> marked(current, cause));
    return Etcd.inTime(etcd.renew(row.lease()))
        .filter(alive -> alive)
        .flatMap(alive -> marking)
        .map(stored -> true);
  }

  private Mono<Boolean> restore(InstanceKey key, Doubt cause) {
    mirror.prolong(key, cause);
    return rows.attempt(
        key,
        current -> {
          Snapshot snapshot = mirror.snapshot();
          Revision lastStored = snapshot.former().get(key);
          if (current.isPresent() || lastStored == null) {
            return Mono.empty();
          }
          // Across a break in etcd's history, nothing says that the instance was not deleted.
          if (!snapshot.revision().hasReached(lastStored)) {
            return Mono.just(true);
          }
          Instance expired = snapshot.services().instance(key).orElseThrow();
          return rows.restore(marked(expired, cause), snapshot.revision())
              .flatMap(mirror::showing)
              .thenReturn(true);
        });
  }

  private Instance marked(Instance instance, Doubt cause) {
    return isMarked(instance, cause)
        ? instance
        : instance.withKept(new Kept(cause, Instant.ofEpochMilli(clock.millis())));
  }

  /** The mark changes only when an outage gives way to another doubt, so that its time stands. */
  private static boolean isMarked(Instance instance, Doubt cause) {
    Kept kept = instance.kept();
    return kept != null && (cause.isOutage() || !kept.cause().isOutage());
  }
}
