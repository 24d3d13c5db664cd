package dev.rollcall.controller.kubernetes;

import com.google.common.base.Suppliers;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.function.Supplier;

/**
 * A Deployment of this installation. It owns what the controller creates for it, so that goes when
 * it does.
 */
public final class OwnDeployment {

  private final KubernetesClient kubernetes;
  private final String name;
  private final Events events;
  private final Supplier<String> uid;

  OwnDeployment(KubernetesClient kubernetes, String name, Events events) {
    this.kubernetes = kubernetes;
    this.name = name;
    this.events = events;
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

  /** Records a warning Event on the Deployment, at most once in five minutes for each message. */
  public void warn(String reason, String message) {
    events.warn(
        new ObjectReferenceBuilder()
            .withApiVersion("apps/v1")
            .withKind("Deployment")
            .withNamespace(kubernetes.getNamespace())
            .withName(name)
            .withUid(uid.get())
            .build(),
        List.of(reference()),
        reason,
        message);
  }
}
