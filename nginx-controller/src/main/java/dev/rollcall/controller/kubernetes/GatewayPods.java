package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import dev.rollcall.controller.platform.Gateways;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway pods whose nginx runs, including those that are starting or terminating. */
final class GatewayPods implements Gateways {
  private static final Logger log = LoggerFactory.getLogger(GatewayPods.class);
  private static final String CONTAINER = "nginx";

  /** Pods are listed, since a watch could have gone silent and missed a new gateway. */
  private static final Duration MAX_AGE = ofMillis(300);

  private final KubernetesClient kubernetes;
  private final String selector;
  private final boolean expected;
  private final int adminPort;
  private final Clock clock;
  private Supplier<List<Pod>> pods = List::of;

  GatewayPods(
      KubernetesClient kubernetes, String selector, boolean expected, int adminPort, Clock clock) {
    this.kubernetes = kubernetes;
    this.selector = selector;
    this.expected = expected;
    this.adminPort = adminPort;
    this.clock = clock;
    doubt();
  }

  @Override
  public void doubt() {
    pods =
        Suppliers.memoizeWithExpiration(
            () -> kubernetes.pods().withLabelSelector(selector).list().getItems(), MAX_AGE);
  }

  @Override
  public Map<String, Gateway> find() {
    return pods.get().stream()
        .filter(GatewayPods::runs)
        .collect(
            toMap(
                pod -> pod.getMetadata().getName(),
                pod -> new Gateway(adminUrl(pod), isOverdue(pod, clock.instant()))));
  }

  @Override
  public Optional<String> problemWithNone() {
    return expected
        ? Optional.of(
            "No running gateway pod has the labels "
                + selector
                + " (rollcall.kubernetes.gateway-selector)")
        : Optional.empty();
  }

  /** A kubelet refreshes a mounted ConfigMap once a minute, or at once when its pod changes. */
  @Override
  public void refresh(String name) {
    String patch =
        "{\"metadata\":{\"annotations\":{\"rollcall.dev/refreshed-at\":\""
            + clock.instant()
            + "\"}}}";
    try {
      kubernetes
          .pods()
          .resource(new PodBuilder().withNewMetadata().withName(name).endMetadata().build())
          .patch(PatchContext.of(PatchType.JSON_MERGE), patch);
    } catch (KubernetesClientException e) {
      log.warn("Cannot refresh the file of the gateway {}: {}", name, e.getMessage());
    }
  }

  private static boolean runs(Pod pod) {
    return pod.getStatus() != null
        && pod.getStatus().getPodIP() != null
        && !Set.of("Succeeded", "Failed").contains(pod.getStatus().getPhase())
        && pod.getStatus().getContainerStatuses().stream()
            .anyMatch(
                container ->
                    CONTAINER.equals(container.getName())
                        && container.getState().getRunning() != null);
  }

  /** A pod on a lost node stays listed, as running, long after its time for ending has passed. */
  static boolean isOverdue(Pod pod, Instant now) {
    String deadline = pod.getMetadata().getDeletionTimestamp();
    return deadline != null && now.isAfter(Instant.parse(deadline));
  }

  private URI adminUrl(Pod pod) {
    return URI.create(
        "http://"
            + InetAddresses.toUriString(InetAddresses.forString(pod.getStatus().getPodIP()))
            + ":"
            + adminPort);
  }
}
