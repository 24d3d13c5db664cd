package dev.rollcall.core.catalog;

import dev.rollcall.core.store.Revision;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Mono;

/**
 * Changes the registry. Each result arrives once the store has the change and this process's {@link
 * Catalog} shows it, or fails with a {@link StoreException}.
 */
public interface Registry {
  /** The outcome of a registration. */
  record Registered(Instance instance, boolean created) {}

  /**
   * Stores an instance and renews its lease.
   *
   * @param merge gives the instance to store from the one there now; may be called more than once
   */
  Mono<Registered> register(InstanceKey key, Function<Optional<Instance>, Instance> merge);

  /** Changes an instance without renewing its lease. Empty if it is not registered. */
  Mono<Instance> update(InstanceKey key, UnaryOperator<Instance> change);

  /** Renews an instance's lease. Empty if it is not registered. */
  Mono<Instance> heartbeat(InstanceKey key);

  /** Removes an instance, and tells whether it was there. */
  Mono<Boolean> deregister(InstanceKey key);

  /** Removes a declared instance, unless it has been declared anew. */
  Mono<Void> undeclare(Instance instance);

  /** Makes a new revision. A gateway that has reached it has seen every change made before. */
  Mono<Revision> barrier();
}
