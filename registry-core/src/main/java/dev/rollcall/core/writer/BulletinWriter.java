package dev.rollcall.core.writer;

import com.google.protobuf.ByteString;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.gateway.GatewayReports;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Keeps each bulletin under one key, and the report on the gateways. */
public final class BulletinWriter implements Bulletins, GatewayReports {
  private final Store store;

  public BulletinWriter(Store store) {
    this.store = store;
  }

  @Override
  public Mono<Void> store(GatewayReport report) {
    return store
        .get(Keys.GATEWAYS)
        .map(
            found ->
                Values.encode(report, found.first().map(KeyValue::value).orElse(ByteString.EMPTY)))
        .flatMap(value -> store.commit(Txn.of(Txn.put(Keys.GATEWAYS, value))))
        .then();
  }

  @Override
  public <T> Mono<Void> post(Topic<T> topic, String installation, T bulletin) {
    return store
        .commit(
            Txn.of(
                Txn.put(
                    Keys.bulletin(topic.name(), installation), Values.encodeBulletin(bulletin))))
        .then();
  }

  @Override
  public <T> Mono<T> read(Topic<T> topic, String installation) {
    return decode(
            topic,
            store.get(Keys.bulletin(topic.name(), installation)).flatMapIterable(Store.Page::keys))
        .next();
  }

  @Override
  public <T> Flux<T> readAll(Topic<T> topic) {
    return decode(topic, store.list(Keys.bulletins(topic.name()), Store.NEWEST));
  }

  private static <T> Flux<T> decode(Topic<T> topic, Flux<KeyValue> keys) {
    return keys.publishOn(Schedulers.boundedElastic())
        .concatMap(
            stored ->
                Mono.justOrEmpty(
                    stored.decode(each -> Values.decodeBulletin(each.value(), topic.type()))));
  }
}
