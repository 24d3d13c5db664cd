package dev.rollcall.controller.kubernetes.resources;

import dev.rollcall.controller.kubernetes.Events;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Writes a resource's status when it has changed. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
public final class StatusWriter {
  private static final String ACCEPTED = "Accepted";
  private static final String PROGRAMMED = "Programmed";

  /**
   * What has become of the spec that is in force.
   *
   * @param refusal why it has no effect, or only some, if so
   * @param remark the message if it is accepted
   * @param confirmed whether every gateway has it
   */
  public record Standing(
      Optional<Refusal> refusal, String remark, boolean confirmed, int instances, int routable) {
    /** For a resource with no spec in force. */
    public static final Standing NONE = new Standing(Optional.empty(), "", false, 0, 0);
  }

  private final KubernetesClient kubernetes;
  private final Events events;
  private final Clock clock;

  StatusWriter(KubernetesClient kubernetes, Events events, Clock clock) {
    this.events = events;
    this.kubernetes = kubernetes;
    this.clock = clock;
  }

  public void write(Read<?> read, Standing standing) {
    CustomResource<?, ResourceStatus> resource = read.resource();
    String stays =
        read.inForce().isPresent() && standing.refusal().isEmpty()
            ? ". The last valid spec stays in force."
            : "";
    Optional<Refusal> refusal =
        read.fault()
            .map(fault -> new Refusal(fault.reason(), fault.message() + stays))
            .or(standing::refusal);
    List<Condition> conditions =
        refusal
            .map(
                why ->
                    List.of(
                        condition(resource, ACCEPTED, false, why.reason(), why.message()),
                        condition(
                            resource,
                            PROGRAMMED,
                            false,
                            "NotAccepted",
                            "This spec is not accepted.")))
            .orElseGet(
                () ->
                    List.of(
                        condition(resource, ACCEPTED, true, ACCEPTED, standing.remark()),
                        programmed(resource, standing.confirmed())));
    ResourceStatus status =
        new ResourceStatus(
            resource.getMetadata().getGeneration(),
            standing.instances(),
            standing.routable(),
            read.validSpec(),
            conditions);
    if (!status.equals(resource.getStatus())) {
      update(resource, status);
    }
  }

  private Condition programmed(CustomResource<?, ResourceStatus> resource, boolean confirmed) {
    // What an earlier leader confirmed for this version of the resource still holds.
    boolean confirmedBefore =
        previous(resource, PROGRAMMED, true)
            .filter(
                old -> resource.getMetadata().getGeneration().equals(old.getObservedGeneration()))
            .isPresent();
    return confirmed || confirmedBefore
        ? condition(resource, PROGRAMMED, true, PROGRAMMED, "Every gateway has this spec.")
        : condition(resource, PROGRAMMED, false, "Pending", "Not every gateway has this spec yet.");
  }

  private Condition condition(
      CustomResource<?, ResourceStatus> resource,
      String type,
      boolean holds,
      String reason,
      String message) {
    String changedAt =
        previous(resource, type, holds)
            .map(Condition::getLastTransitionTime)
            .orElseGet(() -> clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
    return new ConditionBuilder()
        .withType(type)
        .withStatus(text(holds))
        .withReason(reason)
        .withMessage(message)
        .withObservedGeneration(resource.getMetadata().getGeneration())
        .withLastTransitionTime(changedAt)
        .build();
  }

  private void update(CustomResource<?, ResourceStatus> cached, ResourceStatus status) {
    CustomResource<?, ResourceStatus> copy = kubernetes.getKubernetesSerialization().clone(cached);
    copy.setStatus(status);
    try {
      kubernetes.resource(copy).updateStatus();
    } catch (KubernetesClientException e) {
      events.noteFailedWrite(cached, e);
    }
  }

  private static Optional<Condition> previous(
      CustomResource<?, ResourceStatus> resource, String type, boolean holds) {
    return Optional.ofNullable(resource.getStatus())
        .map(ResourceStatus::conditions)
        .orElse(List.of())
        .stream()
        .filter(each -> type.equals(each.getType()) && text(holds).equals(each.getStatus()))
        .findFirst();
  }

  private static String text(boolean holds) {
    return holds ? "True" : "False";
  }
}
