package dev.rollcall.core.reaper;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Ejection;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Ends each ejection once its time is up, or once its service no longer honours it. It is the
 * reaper's work, so that instances return also while no controller runs.
 */
final class Readmission {
  private static final Duration INTERVAL = ofMillis(250);

  /** Time counts by this process's clock, since the one that ejected may differ. */
  private record Seen(Ejection ejection, Instant at) {}

  private final Catalog catalog;
  private final Registry registry;
  private final SteadyClock clock;
  private final Map<InstanceKey, Seen> seen = new HashMap<>();
  private Services services = Services.NONE;

  Readmission(Catalog catalog, Registry registry, SteadyClock clock) {
    this.catalog = catalog;
    this.registry = registry;
    this.clock = clock;
  }

  Duration round() {
    Snapshot snapshot = catalog.snapshot();
    follow(snapshot.services());
    if (!snapshot.isStale()) {
      Flux.fromIterable(seen.entrySet())
          .filter(each -> hasEnded(each.getKey(), each.getValue()))
          .flatMap(each -> end(each.getKey(), each.getValue().ejection()), 16)
          .blockLast();
    }
    return INTERVAL;
  }

  private void follow(Services next) {
    seen.entrySet()
        .removeIf(
            each ->
                !next.instance(each.getKey())
                    .map(Instance::ejection)
                    .equals(Optional.of(each.getValue().ejection())));
    next.changedSince(services).stream()
        .flatMap(name -> next.named(name).stream())
        .flatMap(service -> service.instances().stream())
        .forEach(
            each -> {
              if (each.ejection() != null) {
                seen.putIfAbsent(each.key(), new Seen(each.ejection(), clock.instant()));
              }
            });
    services = next;
  }

  /** One that is out for another reason too serves its time, in case that reason ends first. */
  private boolean hasEnded(InstanceKey key, Seen mark) {
    return services.isRoutable(key)
        || !clock.instant().isBefore(mark.at().plus(mark.ejection().length()));
  }

  private Mono<Instance> end(InstanceKey key, Ejection ejection) {
    return registry.update(
        key, current -> ejection.equals(current.ejection()) ? current.withEjection(null) : current);
  }
}
