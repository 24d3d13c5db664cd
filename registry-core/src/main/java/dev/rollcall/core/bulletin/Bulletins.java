package dev.rollcall.core.bulletin;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The newest bulletin of each installation on each topic. */
public interface Bulletins {
  /** A kind of bulletin. Its record is a storage format: see docs/storage.md. */
  record Topic<T>(String name, Class<T> type) {}

  <T> Mono<Void> post(Topic<T> topic, String installation, T bulletin);

  <T> Mono<T> read(Topic<T> topic, String installation);

  <T> Flux<T> readAll(Topic<T> topic);
}
