package dev.rollcall.core.catalog;

import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the guard can do about instances' leases. A failure is a {@link StoreException}. */
public interface Leases {
  /** How long an instance's lease has left, rounded down to seconds. Empty if it has none. */
  Mono<Duration> timeLeft(InstanceKey key);

  /** Renews an instance's lease and writes nothing. Empty if it has none. */
  Mono<InstanceKey> renew(InstanceKey key);

  /**
   * Gives an instance another TTL, and marks it as kept. A former instance is written back, but
   * only if it is known to have expired; otherwise it stays in this process's catalog alone.
   *
   * @return whether the catalog shows the mark, which a full store cannot take
   */
  Mono<Boolean> keep(InstanceKey key, Doubt cause);

  /** Takes the mark off a kept instance. */
  Mono<Void> unmark(InstanceKey key);

  /** Removes an instance, unless it has changed from the one given. */
  Mono<Void> drop(Instance instance);

  /** Moves an instance, if it is registered, to a new lease with its full TTL. */
  Mono<Void> replace(InstanceKey key);

  /** Gives a witness to each instance that lacks one, as those from release 0.1.0 do. */
  Flux<InstanceKey> addWitnesses();
}
