package dev.rollcall.controller.kubernetes.pods;

import static java.time.Duration.ofMillis;

import dev.rollcall.controller.canary.CanaryRoutes;
import dev.rollcall.controller.confirm.Confirmation;
import dev.rollcall.controller.declared.Outcomes;
import dev.rollcall.controller.kubernetes.Events;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.TrialMark;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.manifest.Declared;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/**
 * Opens each pod's readiness gate once that is confirmed, and says why a pod is refused or held
 * back.
 */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class PodReports implements Looping {
  private static final Duration INTERVAL = ofMillis(200);

  private final KubernetesClient kubernetes;
  private final LabelledPods pods;
  private final Outcomes outcomes;
  private final Catalog catalog;
  private final CanaryHold hold;
  private final Events events;
  private final Clock clock;
  private final Loop loop;

  PodReports(
      KubernetesClient kubernetes,
      LabelledPods pods,
      Outcomes outcomes,
      Catalog catalog,
      CanaryRoutes canaries,
      Confirmation confirmation,
      Events events,
      Leadership leadership,
      Clock clock) {
    this.kubernetes = kubernetes;
    this.pods = pods;
    this.outcomes = outcomes;
    this.catalog = catalog;
    this.hold = new CanaryHold(canaries::asksFor, confirmation::hasReached);
    this.events = events;
    this.clock = clock;
    this.loop = new Loop("Reporting on pods", leadership.only(this::round));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private Duration round() {
    Collection<ReadPod> all = pods.all();
    Snapshot snapshot = catalog.snapshot();
    List<Declared> declared = all.stream().flatMap(each -> each.declared().stream()).toList();
    Set<Declared> held = hold.among(declared, snapshot);
    for (ReadPod each : all) {
      if (new PodReadiness(each.pod()).awaitsGate()
          && each.declared()
              .filter(found -> outcomes.isConfirmed(found) && !held.contains(found))
              .isPresent()) {
        openGate(each.pod());
      }
      each.declared()
          .flatMap(found -> snapshot.services().instance(found.key()))
          .map(Instance::trial)
          .ifPresent(mark -> tell(each.pod(), mark));
      each.fault()
          .or(() -> each.declared().flatMap(outcomes::refusal))
          .ifPresent(why -> events.warn(each.pod(), "Refused", why));
      loop.noteProgress();
    }
    return INTERVAL;
  }

  private void tell(Pod pod, TrialMark mark) {
    switch (mark.kind()) {
      case ON_TRIAL, WAITING -> events.note(pod, "CanaryRunning", mark.explanation());
      case FAILED, LAST_RESORT -> events.warn(pod, "CanaryFailed", mark.explanation());
    }
  }

  /** Nothing closes it again: an outage of Rollcall must not make running pods unready. */
  private void openGate(Pod pod) {
    // The uid keeps the patch off a later pod of the same name.
    String patch =
        """
        {"metadata": {"uid": "%s"},
         "status": {"conditions": [{"type": "%s", "status": "True", "lastTransitionTime": "%s"}]}}
        """
            .formatted(
                pod.getMetadata().getUid(),
                PodReadiness.GATE,
                clock.instant().truncatedTo(ChronoUnit.SECONDS));
    try {
      kubernetes
          .pods()
          .resource(pod)
          .subresource("status")
          .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), patch);
    } catch (KubernetesClientException e) {
      events.noteFailedWrite(pod, e);
    }
  }
}
