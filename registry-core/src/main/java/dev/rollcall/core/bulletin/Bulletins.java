package dev.rollcall.core.bulletin;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The newest bulletin on each topic for each name, which is an installation's or a service's. */
public final class Bulletins {
  /** A kind of bulletin. Its record is a storage format: see docs/storage.md. */
  public record Topic<T>(String name, Class<T> type) {}

  private final Store store;

  public Bulletins(Store store) {
    this.store = store;
  }

  public <T> Mono<Void> post(Topic<T> topic, String name, T bulletin) {
    return store
        .commit(Txn.of(Txn.put(Keys.bulletin(topic.name(), name), Values.encodeBulletin(bulletin))))
        .then();
  }

  public <T> Mono<T> read(Topic<T> topic, String name) {
    return decode(
            topic, store.get(Keys.bulletin(topic.name(), name)).flatMapIterable(Store.Page::keys))
        .next();
  }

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
