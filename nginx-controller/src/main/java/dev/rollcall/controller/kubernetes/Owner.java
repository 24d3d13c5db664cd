package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofMinutes;

import com.google.common.base.Suppliers;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The controller's Deployment. It owns what the controller creates, so an uninstall removes that
 * too.
 */
public final class Owner {
  private static final Logger log = LoggerFactory.getLogger(Owner.class);
  private static final Duration EVENT_INTERVAL = ofMinutes(5);

  private final KubernetesClient kubernetes;
  private final String name;
  private final SteadyClock clock;
  private final Supplier<String> uid;
  private final Map<String, Instant> lastEvents = new HashMap<>();

  Owner(KubernetesClient kubernetes, String name, SteadyClock clock) {
    this.kubernetes = kubernetes;
    this.name = name;
    this.clock = clock;
    this.uid =
        Suppliers.memoize(
            () -> kubernetes.apps().deployments().withName(name).require().getMetadata().getUid());
  }

  public OwnerReference reference() {
    return new OwnerReferenceBuilder()
        .withApiVersion("apps/v1")
        .withKind("Deployment")
        .withName(name)
        .withUid(uid.get())
        .build();
  }

  /** The metadata for a new object. */
  public ObjectMeta owned(String objectName) {
    return new ObjectMetaBuilder()
        .withName(objectName)
        .withNamespace(kubernetes.getNamespace())
        .addToLabels("app.kubernetes.io/managed-by", name)
        .withOwnerReferences(reference())
        .build();
  }

  /** Records a warning Event on the Deployment, at most once in five minutes for each subject. */
  public synchronized void warn(String reason, String subject, String message) {
    Instant now = clock.instant();
    lastEvents.values().removeIf(last -> now.isAfter(last.plus(EVENT_INTERVAL)));
    if (lastEvents.putIfAbsent(reason + subject, now) != null) {
      return;
    }
    log.warn("{}: {}", reason, message);
    try {
      kubernetes
          .resource(
              new EventBuilder()
                  .withNewMetadata()
                  .withGenerateName(name + ".")
                  .withOwnerReferences(reference())
                  .endMetadata()
                  .withNewInvolvedObject()
                  .withApiVersion("apps/v1")
                  .withKind("Deployment")
                  .withNamespace(kubernetes.getNamespace())
                  .withName(name)
                  .withUid(uid.get())
                  .endInvolvedObject()
                  .withNewSource()
                  .withComponent(name)
                  .endSource()
                  .withType("Warning")
                  .withReason(reason)
                  .withMessage(message)
                  .withFirstTimestamp(now.toString())
                  .withLastTimestamp(now.toString())
                  .build())
          .create();
    } catch (KubernetesClientException e) {
      log.warn("Cannot record that as an Event: {}", e.getMessage());
    }
  }
}
