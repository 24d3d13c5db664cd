package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.api.eureka.Extras;
import dev.rollcall.api.eureka.Origin;
import dev.rollcall.api.eureka.Submission;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.time.SteadyClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Copies the old Eureka's own instances into the catalog. */
final class Importer {
  private static final Logger log = LoggerFactory.getLogger(Importer.class);

  /** A restarted Eureka is empty until its clients' next heartbeats. */
  private static final Duration REFILL_TIME = ofSeconds(90);

  private static final int CONCURRENCY = 16;

  private final Catalog catalog;
  private final Registry registry;
  private final Admission admission;
  private final Lifetime lifetime;
  private final Clock clock;
  private final SteadyClock steady;

  /** Null until the first list after an outage. */
  private @Nullable Instant refilledAt;

  /** What the last list since then had. Such an instance that goes missing has really left. */
  private final Set<InstanceKey> seen = new HashSet<>();

  Importer(
      Catalog catalog,
      Registry registry,
      Admission admission,
      Duration ttl,
      Clock clock,
      SteadyClock steady) {
    this.lifetime = Lifetime.ofTtl((int) ttl.toSeconds());
    this.catalog = catalog;
    this.registry = registry;
    this.admission = admission;
    this.clock = clock;
    this.steady = steady;
  }

  void follow(List<Submission> remote, Runnable onProgress) {
    List<Submission> originals = remote.stream().filter(each -> !Origin.isExported(each)).toList();
    originals.forEach(each -> each.metadata().put(Origin.KEY, Origin.EUREKA));
    Flux.fromIterable(originals)
        .flatMap(each -> copy(each).doOnTerminate(onProgress), CONCURRENCY)
        .blockLast();

    Instant now = steady.instant();
    refilledAt = requireNonNullElse(refilledAt, now.plus(REFILL_TIME));
    boolean refilled = now.isAfter(refilledAt);
    Set<InstanceKey> listed = originals.stream().map(Submission::key).collect(toSet());
    imported()
        .filter(key -> !listed.contains(key) && (refilled || seen.contains(key)))
        .concatMap(key -> removeIfStillImported(key).doOnTerminate(onProgress))
        .blockLast();
    seen.clear();
    seen.addAll(listed);
  }

  /** For any time in which this replica has not followed Eureka, which may have restarted. */
  void noteOutage() {
    refilledAt = null;
    seen.clear();
  }

  void renewAll(Runnable onProgress) {
    imported()
        .flatMap(key -> registry.heartbeat(key).doOnTerminate(onProgress), CONCURRENCY)
        .blockLast();
  }

  private Mono<?> copy(Submission remote) {
    return Mono.defer(
            () -> {
              Snapshot snapshot = catalog.snapshot();
              Optional<Instance> local = snapshot.services().instance(remote.key());
              Instance copy =
                  copyOf(
                      remote.key(),
                      local,
                      remote.at(local.map(each -> each.endpoint().address()).orElse(null)));

              if (local.equals(Optional.of(copy))) {
                return Mono.empty();
              }
              return remote
                  .resolve(admission)
                  .flatMap(
                      resolved ->
                          admission.register(
                              remote.key(), existing -> copyOf(remote.key(), existing, resolved)));
            })
        // An instance that is refused must not hold up the others, or the removals that would make
        // room.
        .doOnError(failure -> log.debug("Cannot import {}", remote.key(), failure))
        .onErrorComplete();
  }

  /**
   * While an instance moves, both registries have it under one id. The registration that its owner
   * changed last wins.
   */
  private Instance copyOf(InstanceKey key, Optional<Instance> local, Registration remote) {
    Registration registration = remote.withLifetime(lifetime);
    Instance fresh = Instance.of(key, registration, clock.instant());
    return local
        .map(
            old ->
                Origin.isImported(old) || Extras.dirtyAt(fresh) > Extras.dirtyAt(old)
                    ? old.withRegistration(registration)
                    : old)
        .orElse(fresh);
  }

  private Mono<Boolean> removeIfStillImported(InstanceKey key) {
    return catalog.snapshot().services().instance(key).filter(Origin::isImported).isPresent()
        ? registry.deregister(key)
        : Mono.empty();
  }

  private Flux<InstanceKey> imported() {
    return Flux.fromStream(
        catalog.snapshot().services().instances().filter(Origin::isImported).map(Instance::key));
  }
}
