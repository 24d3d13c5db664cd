package dev.rollcall.controller.kubernetes.pods;

import static java.time.Duration.ofMillis;

import dev.rollcall.controller.declared.Outcomes;
import dev.rollcall.controller.kubernetes.Events;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Opens each pod's readiness gate once that is confirmed, and says why a pod is refused. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class PodReports implements Looping {
  private static final Duration INTERVAL = ofMillis(200);

  private final KubernetesClient kubernetes;
  private final LabelledPods pods;
  private final Outcomes outcomes;
  private final Events events;
  private final Clock clock;
  private final Loop loop;

  PodReports(
      KubernetesClient kubernetes,
      LabelledPods pods,
      Outcomes outcomes,
      Events events,
      Leadership leadership,
      Clock clock) {
    this.kubernetes = kubernetes;
    this.pods = pods;
    this.outcomes = outcomes;
    this.events = events;
    this.clock = clock;
    this.loop = new Loop("Reporting on pods", leadership.only(this::round));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private Duration round() {
    for (ReadPod each : pods.all()) {
      if (new PodReadiness(each.pod()).awaitsGate()
          && each.declared().filter(outcomes::isConfirmed).isPresent()) {
        openGate(each.pod());
      }
      each.fault()
          .or(() -> each.declared().flatMap(outcomes::refusal))
          .ifPresent(why -> events.warn(each.pod(), "Refused", why));
      loop.noteProgress();
    }
    return INTERVAL;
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
