package dev.rollcall.controller.kubernetes.pods;

import static java.util.stream.Collectors.groupingBy;

import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.store.Revision;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says which pods' gates a canary keeps shut. A rollout stops a stable pod for each gate that
 * opens, so a new version must have passed.
 */
final class CanaryHold {
  private final Predicate<Service> asksForCanary;
  private final BiPredicate<String, Revision> gatewaysHaveReached;

  /** The revision at which each pod was first seen to be let through. */
  private Map<Declared, Revision> allowedAt = Map.of();

  CanaryHold(Predicate<Service> asksForCanary, BiPredicate<String, Revision> gatewaysHaveReached) {
    this.asksForCanary = asksForCanary;
    this.gatewaysHaveReached = gatewaysHaveReached;
  }

  /** Takes every pod, ready or not. */
  Set<Declared> among(List<Declared> pods, Snapshot snapshot) {
    Set<Declared> held = new HashSet<>();
    Map<Declared, Revision> allowed = new HashMap<>();
    for (var group : pods.stream().collect(groupingBy(pod -> pod.key().service())).entrySet()) {
      Service service = snapshot.services().namedOrEmpty(group.getKey());
      Canary canary = snapshot.canaries().get(service.name());
      if (canary == null) {
        held.addAll(asksForCanary.test(service) ? group.getValue() : List.of());
        continue;
      }
      for (Declared pod : allowedAmong(group.getValue(), service, canary)) {
        allowed.put(
            pod,
            Optional.ofNullable(allowedAt.get(pod))
                .filter(snapshot.revision()::hasReached)
                .orElse(snapshot.revision()));
      }
      // Until a gateway has the verdict, it sends most requests to the pods that would be stopped.
      group.getValue().stream()
          .filter(
              pod ->
                  !allowed.containsKey(pod)
                      || !gatewaysHaveReached.test(service.name(), allowed.get(pod)))
          .forEach(held::add);
    }
    allowedAt = allowed;
    return held;
  }

  /** An unready pod is not listed, and a blip in readiness must not let a bad rollout go on. */
  private static List<Declared> allowedAmong(List<Declared> pods, Service service, Canary canary) {
    boolean hasStable =
        canary.hasStableAmong(service.instances())
            || pods.stream()
                .flatMap(pod -> Stream.ofNullable(pod.template()))
                .anyMatch(canary::hasPassed);
    return pods.stream()
        .filter(
            pod ->
                service
                    .instance(pod.key().id())
                    .filter(found -> found.trial() == null || !hasStable)
                    .isPresent())
        .toList();
  }
}
