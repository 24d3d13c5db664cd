package dev.rollcall.core.etcd;

import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.text.Gzip;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.options.GetOption;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Keeps each bulletin as gzipped JSON under one key, outside what mirrors list. */
final class EtcdBulletins implements Bulletins {
  private final Etcd etcd;

  EtcdBulletins(Etcd etcd) {
    this.etcd = etcd;
  }

  @Override
  public <T> Mono<Void> post(Topic<T> topic, String installation, T bulletin) {
    ByteSequence value = ByteSequence.from(Gzip.compress(Values.JSON.writeValueAsBytes(bulletin)));
    return etcd.call(
            client -> client.getKVClient().put(Keys.bulletin(topic.name(), installation), value))
        .then();
  }

  @Override
  public <T> Mono<T> read(Topic<T> topic, String installation) {
    return get(topic, Keys.bulletin(topic.name(), installation), GetOption.DEFAULT).next();
  }

  @Override
  public <T> Flux<T> readAll(Topic<T> topic) {
    return get(topic, Keys.bulletins(topic.name()), GetOption.builder().isPrefix(true).build());
  }

  private <T> Flux<T> get(Topic<T> topic, ByteSequence key, GetOption option) {
    return etcd.call(client -> client.getKVClient().get(key, option))
        .publishOn(Schedulers.boundedElastic())
        .flatMapIterable(
            answer -> {
              List<T> found = new ArrayList<>();
              for (KeyValue stored : answer.getKvs()) {
                MirrorState.skippingUnreadable(
                    stored,
                    () ->
                        found.add(
                            Values.JSON.readValue(
                                Gzip.decompress(stored.getValue().getBytes()), topic.type())));
              }
              return found;
            });
  }
}
