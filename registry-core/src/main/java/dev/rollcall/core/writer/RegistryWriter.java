package dev.rollcall.core.writer;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Unknowns;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.Heartbeats;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.mirror.Row;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Stores each instance under one key. Writes are compare-and-swap against the mirror, which is
 * nearly always right, and are answered once the mirror shows them.
 */
public final class RegistryWriter implements Registry {
  /** Someone else changed the key first. */
  private static final class Conflict extends RuntimeException {
    Conflict() {
      super(null, null, false, false);
    }
  }

  private final Store store;
  private final Mirror mirror;
  private final Heartbeats heartbeats;
  private final Stamps stamps;

  public RegistryWriter(Store store, Mirror mirror, Heartbeats heartbeats, Stamps stamps) {
    this.store = store;
    this.mirror = mirror;
    this.heartbeats = heartbeats;
    this.stamps = stamps;
  }

  @Override
  public Mono<Registered> register(InstanceKey key, Function<Optional<Instance>, Instance> merge) {
    return attempt(
        key,
        current -> {
          Optional<Instance> existing = current.map(Row::instance);
          Instance next =
              merge
                  .apply(existing)
                  .withKept(null)
                  .withUnknowns(existing.map(Instance::unknowns).orElse(Unknowns.NONE));
          boolean renews = current.isPresent() && next.owner().isEmpty();
          return (renews ? heartbeats.hear(key) : Mono.empty())
              .then(put(current, next))
              .thenReturn(new Registered(next, current.isEmpty()));
        });
  }

  @Override
  public Mono<Instance> update(InstanceKey key, UnaryOperator<Instance> change) {
    return attempt(
        key,
        current ->
            current
                .map(row -> change.apply(row.instance()).withKept(null))
                .map(next -> put(current, next).thenReturn(next))
                .orElseGet(() -> confirm(key, current).then(Mono.empty())));
  }

  @Override
  public Mono<Instance> heartbeat(InstanceKey key) {
    if (!mirror.isCurrent() && mirror.state().row(key).isPresent()) {
      // It is refused, but not for the instance's fault, so the next post carries it.
      var unused = heartbeats.hear(key);
    }
    return attempt(
        key,
        current -> {
          Row row = current.orElse(null);
          if (row == null) {
            return confirm(key, current).then(Mono.empty());
          }
          return heartbeats
              .hear(key)
              .flatMap(
                  inTime ->
                      inTime && !row.needsMigration()
                          ? Mono.empty()
                          : put(current, row.instance().withKept(null)))
              .thenReturn(row.instance());
        });
  }

  @Override
  public Mono<Boolean> deregister(InstanceKey key) {
    return attempt(
        key,
        current ->
            current
                .map(row -> delete(row).thenReturn(true))
                .orElseGet(() -> confirm(key, current).thenReturn(false)));
  }

  @Override
  public Mono<Void> undeclare(Instance instance) {
    return attempt(
        instance.key(),
        current ->
            Mono.justOrEmpty(current)
                .filter(row -> row.instance().registration().equals(instance.registration()))
                .flatMap(this::delete));
  }

  @Override
  public Mono<Revision> barrier() {
    return store.inTime(
        mirror
            .whileCurrent(
                Mono.defer(
                    () -> store.commit(Txn.of(Txn.put(Keys.BARRIER, "")).onlyIf(mirror.fence()))))
            .switchIfEmpty(
                Mono.error(() -> StoreException.unavailable("etcd's data has been replaced")))
            .flatMap(
                number ->
                    mirror
                        .reach(number)
                        .map(shown -> new Revision(shown.revision().epoch(), number))));
  }

  /** Runs a write with an instance's row, and again whenever that turns out to have changed. */
  private <T> Mono<T> attempt(InstanceKey key, Function<Optional<Row>, Mono<T>> write) {
    Mono<T> once = mirror.whileCurrent(Mono.defer(() -> write.apply(mirror.state().row(key))));
    // The first try goes without Reactor's retry, which would set up a queue for each heartbeat.
    return store.inTime(
        once.onErrorResume(
            Conflict.class,
            first ->
                Mono.defer(mirror::refresh)
                    .then(once)
                    .retryWhen(Retry.indefinitely().filter(Conflict.class::isInstance))));
  }

  /** An unchanged instance is only checked, so that registering again writes nothing. */
  private Mono<Void> put(Optional<Row> current, Instance next) {
    if (current.filter(row -> row.instance().equals(next) && !row.onEtcdLease()).isPresent()) {
      return confirm(next.key(), current);
    }
    String key = Keys.instance(next.key());
    return stamps
        .next()
        .map(stamp -> InstanceEvents.between(current.map(Row::instance).orElse(null), next, stamp))
        .map(
            events ->
                Stream.concat(
                    Stream.of(Txn.put(key, Values.encode(next))),
                    events.stream().map(StoredEvent::put)))
        .map(
            operations ->
                new Txn(mirror.fence(), operations.toList())
                    .onlyIf(Txn.writtenAt(key, current.map(Row::revision).orElse(0L))))
        .flatMap(store::commitInBatch)
        .as(this::shown);
  }

  /** A full etcd takes no event, and some releases of it no transaction at all. */
  private Mono<Void> delete(Row row) {
    Txn.Operation delete = Txn.delete(Keys.instance(row.instance().key()));
    return stamps
        .next()
        .map(stamp -> StoredEvent.put(InstanceEvents.deregistered(row.instance(), stamp)))
        .flatMap(
            event ->
                store.commit(Txn.of(delete, event).onlyIf(mirror.fence()).onlyIf(row.unchanged())))
        .onErrorResume(StoreException::isFull, full -> store.commit(Txn.of(delete)))
        .as(this::shown);
  }

  private Mono<Void> shown(Mono<Long> commit) {
    return commit.switchIfEmpty(Mono.error(Conflict::new)).flatMap(mirror::reach).then();
  }

  /** The mirror may lag behind another replica's write. */
  private Mono<Void> confirm(InstanceKey key, Optional<Row> expected) {
    return mirror
        .refresh()
        .flatMap(
            fresh ->
                mirror.state().row(key).equals(expected)
                    ? Mono.empty()
                    : Mono.error(new Conflict()));
  }
}
