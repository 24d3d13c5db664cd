package dev.rollcall.controller.kubernetes.pods;

import com.google.common.collect.Comparators;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodReadinessGate;
import java.time.Instant;
import java.util.Optional;

/** Reads a pod's conditions. */
record PodReadiness(Pod pod) {
  static final String GATE = "rollcall.dev/routed";

  /** Whether the pod should get requests. One with the gate cannot be Ready before it does. */
  boolean isFit() {
    return holds("Ready")
        || (hasGate() && holds("ContainersReady") && passesOtherGates() && !hasLostReady());
  }

  boolean awaitsGate() {
    return hasGate() && !holds(GATE);
  }

  /**
   * Ready has been false since before the containers became ready and the gate opened, unless it
   * was true in between. A lost node clears only Ready.
   */
  private boolean hasLostReady() {
    return holds(GATE)
        && changedAt("Ready")
            .isAfter(Comparators.min(changedAt("ContainersReady"), changedAt(GATE)));
  }

  private boolean passesOtherGates() {
    return pod.getSpec().getReadinessGates().stream()
        .map(PodReadinessGate::getConditionType)
        .allMatch(type -> GATE.equals(type) || holds(type));
  }

  private boolean hasGate() {
    return pod.getSpec().getReadinessGates().stream()
        .anyMatch(gate -> GATE.equals(gate.getConditionType()));
  }

  private boolean holds(String type) {
    return condition(type).filter(found -> "True".equals(found.getStatus())).isPresent();
  }

  private Instant changedAt(String type) {
    return condition(type)
        .map(PodCondition::getLastTransitionTime)
        .map(Instant::parse)
        .orElse(Instant.MIN);
  }

  private Optional<PodCondition> condition(String type) {
    return pod.getStatus().getConditions().stream()
        .filter(each -> type.equals(each.getType()))
        .findFirst();
  }
}
