package dev.rollcall.core.simulation;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.probe.Outcome;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** An instance's process, which acts as the Java client does. Times are in milliseconds. */
final class Member {
  static final long TTL = 10_000;

  final Instance instance;
  boolean beats = true;
  long interval = TTL / 2;
  Outcome answer = Outcome.PASSED;
  boolean everKept;

  /** When the last heartbeat or registration that was acknowledged reached a replica. */
  long heardAt = -TTL;

  /** The same, for the last that came within the TTL or had been posted. */
  long protectedAt = -TTL;

  /** Whether any process has shown it leave. */
  boolean everLeft;

  /** Whether a delete of it has been acknowledged. */
  boolean deregistered;

  private final World world;

  Member(World world, Instance instance) {
    this.world = world;
    this.instance = instance;
  }

  InstanceKey key() {
    return instance.key();
  }

  boolean isStored() {
    return world.etcd.get(Keys.instance(key())) != null;
  }

  /** As the first process shows it; null if it is not kept. */
  Kept kept() {
    return shown().map(Instance::kept).orElse(null);
  }

  KeepReason keptFor() {
    return kept() == null ? null : kept().cause();
  }

  Optional<Instance> shown() {
    return world.nodes.get(0).mirror.snapshot().services().instance(key());
  }

  void die() {
    beats = false;
    answer = Outcome.FAILED;
  }

  /** Sends a heartbeat now and at each interval, and registers if it is unknown. */
  void beat() {
    long began = world.time.millis();
    if (!beats) {
      world.time.after(interval, this::beat);
      return;
    }
    world
        .call(
            registry -> {
              long arrived = world.time.millis();
              return registry
                  .heartbeat(key())
                  .switchIfEmpty(Mono.defer(() -> beats ? register(registry) : Mono.empty()))
                  .doOnNext(known -> noteHeard(arrived));
            })
        .thenReturn(interval)
        .onErrorReturn(1000L)
        .subscribe(pause -> world.time.after(began + pause - world.time.millis(), this::beat));
  }

  private Mono<Instance> register(Registry registry) {
    Instance fresh = Instance.of(key(), instance.registration(), world.time.clock.instant());
    return registry
        .register(key(), existing -> existing.orElse(fresh))
        .map(Registry.Registered::instance);
  }

  private void noteHeard(long arrived) {
    if (arrived <= protectedAt + TTL) {
      protectedAt = Math.max(protectedAt, arrived);
    }
    heardAt = arrived;
  }
}
