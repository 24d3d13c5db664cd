package dev.rollcall.controller.kubernetes.pods;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.controller.canary.CanaryRoutes;
import dev.rollcall.controller.confirm.Confirmation;
import dev.rollcall.controller.declared.Outcomes;
import dev.rollcall.controller.kubernetes.Events;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.TrialMark;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.store.Revision;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private final CanaryRoutes canaries;
  private final Confirmation confirmation;
  private final Events events;
  private final Clock clock;
  private final Loop loop;

  /** The revision at which each pod's canary was first seen to let it through. */
  private Map<Declared, Revision> allowedAt = Map.of();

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
    this.canaries = canaries;
    this.confirmation = confirmation;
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
    Set<String> withStablePod = servicesWithStablePod(all, snapshot);
    Map<Declared, Revision> allowed = new HashMap<>();
    for (ReadPod each : all) {
      each.declared()
          .filter(
              declared ->
                  new PodReadiness(each.pod()).awaitsGate() && outcomes.isConfirmed(declared))
          .filter(declared -> mayReplaceOthers(declared, snapshot, withStablePod))
          .filter(declared -> gatewaysKnowVerdict(declared, snapshot, allowed))
          .ifPresent(declared -> openGate(each.pod()));
      each.declared()
          .flatMap(declared -> snapshot.services().instance(declared.key()))
          .map(Instance::trial)
          .ifPresent(mark -> tell(each.pod(), mark));
      each.fault()
          .or(() -> each.declared().flatMap(outcomes::refusal))
          .ifPresent(why -> events.warn(each.pod(), "Refused", why));
      loop.noteProgress();
    }
    allowedAt = allowed;
    return INTERVAL;
  }

  /** An unready pod is not listed, and a blip in readiness must not let a bad rollout go on. */
  private static Set<String> servicesWithStablePod(Collection<ReadPod> all, Snapshot snapshot) {
    return all.stream()
        .flatMap(each -> each.declared().stream())
        .filter(
            each -> {
              Canary canary = snapshot.canaries().get(each.key().service());
              return canary != null && each.template() != null && canary.hasPassed(each.template());
            })
        .map(each -> each.key().service())
        .collect(toSet());
  }

  /** A rollout stops a stable pod for each gate that opens, so a new version must have passed. */
  private boolean mayReplaceOthers(
      Declared declared, Snapshot snapshot, Set<String> withStablePod) {
    Service service = snapshot.services().namedOrEmpty(declared.key().service());
    Canary canary = snapshot.canaries().get(service.name());
    if (canary == null) {
      return !canaries.asksFor(service);
    }
    return service
        .instance(declared.key().id())
        .filter(
            found ->
                found.trial() == null
                    || !(withStablePod.contains(service.name())
                        || canary.hasStableAmong(service.instances())))
        .isPresent();
  }

  /** Until a gateway has the verdict, it sends most requests to the pods that would be stopped. */
  private boolean gatewaysKnowVerdict(
      Declared declared, Snapshot snapshot, Map<Declared, Revision> allowed) {
    String service = declared.key().service();
    if (!snapshot.canaries().containsKey(service)) {
      return true;
    }
    Revision since =
        Optional.ofNullable(allowedAt.get(declared))
            .filter(snapshot.revision()::hasReached)
            .orElse(snapshot.revision());
    allowed.put(declared, since);
    return confirmation.hasReached(service, since);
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
