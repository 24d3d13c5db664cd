package dev.rollcall.core.catalog;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Changes the maintenance entries. Each result arrives once this process's {@link Catalog} shows
 * it. A check refuses by throwing. It sees every earlier change to an entry, and can run more than
 * once.
 */
public interface MaintenanceStore {
  /** Stores an entry, and tells whether its name is new. */
  Mono<Boolean> put(Maintenance entry, Consumer<Snapshot> check);

  /**
   * Removes an entry, if there is one. The check gives the actor, which can depend on the entry.
   */
  Mono<Void> lift(String name, Function<Maintenance, Optional<String>> check);
}
