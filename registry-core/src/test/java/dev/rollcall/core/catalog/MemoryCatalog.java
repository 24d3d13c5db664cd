package dev.rollcall.core.catalog;

import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A catalog and its registry without etcd. No lease ever ends. */
public final class MemoryCatalog implements Catalog, Registry {

  private final Sinks.Many<Snapshot> feed = Sinks.many().replay().latest();
  private volatile Snapshot snapshot;

  public MemoryCatalog() {
    publish(0, Services.NONE, List.of());
  }

  public void put(Instance instance) {
    change(instance.key(), instance);
  }

  public List<String> ids() {
    return snapshot.services().instances().map(each -> each.key().id()).toList();
  }

  @Override
  public boolean isLoaded() {
    return true;
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Flux<Snapshot> snapshots() {
    return feed.asFlux();
  }

  @Override
  public Mono<Snapshot> refresh() {
    return Mono.fromSupplier(this::snapshot);
  }

  @Override
  public Mono<Registered> register(InstanceKey key, Function<Optional<Instance>, Instance> merge) {
    return Mono.fromSupplier(
        () -> {
          Optional<Instance> existing = find(key);
          Instance next = merge.apply(existing);
          put(next);
          return new Registered(next, existing.isEmpty());
        });
  }

  @Override
  public Mono<Instance> update(InstanceKey key, UnaryOperator<Instance> change) {
    return heartbeat(key).map(change).doOnNext(this::put);
  }

  @Override
  public Mono<Instance> heartbeat(InstanceKey key) {
    return Mono.fromSupplier(() -> find(key).orElse(null));
  }

  @Override
  public Mono<Boolean> deregister(InstanceKey key) {
    return heartbeat(key).doOnNext(found -> change(key, null)).hasElement();
  }

  @Override
  public Mono<Void> undeclare(Instance instance) {
    return deregister(instance.key()).then();
  }

  @Override
  public Mono<Revision> barrier() {
    return refresh().map(Snapshot::revision);
  }

  private Optional<Instance> find(InstanceKey key) {
    return snapshot.services().instance(key);
  }

  private synchronized void change(InstanceKey key, Instance after) {
    List<Change> changes = List.of(new Change(key, find(key).orElse(null), after));
    publish(snapshot.revision().number() + 1, snapshot.services().with(changes), changes);
  }

  private void publish(long number, Services services, List<Change> changes) {
    snapshot =
        new Snapshot(
            new Revision("epoch", number),
            false,
            services,
            changes,
            Maintenances.NONE,
            Map.of(),
            Pools.NONE);
    feed.tryEmitNext(snapshot).orThrow();
  }
}
