package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofMinutes;

import com.google.common.cache.CacheBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Logs warnings and news, and records them as Events, each at most once in five minutes. */
public final class Events {
  private static final Logger log = LoggerFactory.getLogger(Events.class);

  private final KubernetesClient kubernetes;
  private final String component;
  private final Clock clock;
  private final Set<List<Object>> recent =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder()
              .expireAfterWrite(ofMinutes(5))
              .<List<Object>, Boolean>build()
              .asMap());

  Events(KubernetesClient kubernetes, String component, Clock clock) {
    this.kubernetes = kubernetes;
    this.component = component;
    this.clock = clock;
  }

  /** Takes the object that the warning is about, and those with which the Event should go. */
  void warn(ObjectReference about, List<OwnerReference> owners, String reason, String message) {
    add(about, owners, Level.WARN, reason, message);
  }

  private void add(
      ObjectReference about,
      List<OwnerReference> owners,
      Level level,
      String reason,
      String message) {
    // Adding it again would put off its expiry.
    if (recent.contains(List.of(about, message)) || !recent.add(List.of(about, message))) {
      return;
    }
    log.atLevel(level)
        .log(
            "{} {}/{}: {}",
            about.getKind(),
            about.getNamespace(),
            about.getName(),
            message.replaceAll("\\p{Cntrl}", " "));
    String now = clock.instant().toString();
    try {
      kubernetes
          .resource(
              new EventBuilder()
                  .withNewMetadata()
                  .withNamespace(about.getNamespace())
                  .withGenerateName(component + ".")
                  .withOwnerReferences(owners)
                  .endMetadata()
                  .withInvolvedObject(about)
                  .withNewSource()
                  .withComponent(component)
                  .endSource()
                  .withType(level == Level.WARN ? "Warning" : "Normal")
                  .withReason(reason)
                  .withMessage(message)
                  .withFirstTimestamp(now)
                  .withLastTimestamp(now)
                  .build())
          .create();
    } catch (KubernetesClientException e) {
      log.warn("Cannot record that as an Event: {}", e.getMessage());
    }
  }

  /** Warns about an object that users own. */
  public void warn(HasMetadata object, String reason, String message) {
    warn(referenceTo(object), List.of(), reason, message);
  }

  /** Tells of something that is no fault. */
  public void note(HasMetadata object, String reason, String message) {
    add(referenceTo(object), List.of(), Level.INFO, reason, message);
  }

  private static ObjectReference referenceTo(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    return new ObjectReferenceBuilder()
        .withApiVersion(object.getApiVersion())
        .withKind(object.getKind())
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .withUid(metadata.getUid())
        .build();
  }

  /**
   * Throws the failure again unless the API server answered, since one object must hold up no
   * other.
   */
  public void noteFailedWrite(HasMetadata object, KubernetesClientException failure) {
    int code = failure.getCode();
    if (code <= 0) {
      throw failure;
    }
    // With these two, it has changed or gone since it was read, and the next round sees that.
    if (code != HttpURLConnection.HTTP_CONFLICT && code != HttpURLConnection.HTTP_NOT_FOUND) {
      warn(
          object,
          "StatusNotWritten",
          "The API server answers " + code + " to a write of the status");
    }
  }
}
