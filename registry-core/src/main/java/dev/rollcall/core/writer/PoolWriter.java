package dev.rollcall.core.writer;

import dev.rollcall.core.bulletin.PeerReport;
import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Forgets pools whose gateways are gone. It needs no mirror, so that an uninstall can use it. */
public final class PoolWriter {

  private final Store store;
  private final Stamps stamps;

  public PoolWriter(Store store, Stamps stamps) {
    this.store = store;
    this.stamps = stamps;
  }

  /** An installation's last pool takes the installation with it. */
  public Mono<Void> forget(String installation, String pool) {
    String key = Keys.pool(installation, pool);
    return store
        .list(Keys.pools(installation), Store.NEWEST)
        .all(stored -> stored.key().equals(key))
        .flatMap(last -> last ? forget(installation) : store.commitAll(List.of(Txn.delete(key))));
  }

  /** Removes its declared instances, then its bulletins and pools, so that it can be repeated. */
  public Mono<Void> forget(String installation) {
    Flux<String> bulletins =
        Flux.just(Routing.TOPIC.name(), RequestCounts.TOPIC.name(), PeerReport.TOPIC.name())
            .map(topic -> Keys.bulletin(topic, installation));
    return store
        .list(Keys.INSTANCES, Store.NEWEST)
        .concatMap(stored -> removeIfDeclaredBy(installation, stored))
        .thenMany(bulletins)
        .concatWith(store.list(Keys.pools(installation), Store.NEWEST).map(KeyValue::key))
        // The report for release 0.2.0 may be a copy of one of them, and a leader writes it again.
        .concatWithValues(Keys.GATEWAYS)
        .map(Txn::delete)
        .collectList()
        .flatMap(store::commitAll);
  }

  private Mono<Long> removeIfDeclaredBy(String installation, KeyValue stored) {
    return Mono.justOrEmpty(
            stored.decode(each -> Values.decodeInstance(Keys.asInstance(each.key()), each.value())))
        .filter(found -> found.isDeclaredBy(installation))
        .zipWith(stamps.next(), InstanceEvents::deregistered)
        .flatMap(
            event ->
                store.commit(
                    Txn.of(Txn.delete(stored.key()), StoredEvent.put(event))
                        .onlyIf(Txn.writtenAt(stored.key(), stored.revision()))));
  }
}
