package dev.rollcall.controller.guard;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Services;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tracks canary heartbeats, and works out whose leases need keeping. Does no input or output. */
final class Outage {
  private static final int FAILURES_TO_BEGIN = 2;

  /** An instance that could not send heartbeats, and when it has had time to send them again. */
  private record Guarded(Instant registeredAt, Instant until) {}

  private final Map<InstanceKey, Guarded> guarded = new HashMap<>();
  private int failures;

  synchronized void canaryPassed() {
    failures = 0;
  }

  synchronized void canaryFailed(Services services, Instant now) {
    failures = Math.min(failures + 1, FAILURES_TO_BEGIN);
    if (failures == FAILURES_TO_BEGIN) {
      services
          .instances()
          .forEach(
              instance ->
                  guarded.put(
                      instance.key(),
                      new Guarded(
                          instance.registeredAt(),
                          now.plusSeconds(instance.registration().lifetime().resumeSeconds()))));
    }
  }

  synchronized boolean isRegistryDown() {
    return failures == FAILURES_TO_BEGIN;
  }

  /** The instances whose leases to renew. Those that registered after the outage are left out. */
  synchronized List<Instance> guarded(Services services, Instant now) {
    List<Instance> found = new ArrayList<>();
    guarded
        .entrySet()
        .removeIf(
            entry -> {
              Optional<Instance> instance =
                  services
                      .instance(entry.getKey())
                      .filter(
                          current ->
                              current.registeredAt().equals(entry.getValue().registeredAt())
                                  && now.isBefore(entry.getValue().until()));
              instance.ifPresent(found::add);
              return instance.isEmpty();
            });
    return found;
  }
}
