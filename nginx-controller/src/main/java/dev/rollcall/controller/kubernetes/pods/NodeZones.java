package dev.rollcall.controller.kubernetes.pods;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.rollcall.controller.kubernetes.Informed;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each node's zone, for the pods that have none of their own. */
final class NodeZones implements AutoCloseable {

  static final String LABEL = "topology.kubernetes.io/zone";

  private static final Logger log = LoggerFactory.getLogger(NodeZones.class);

  private final Informed<Node> nodes;
  private final SteadyClock clock;
  private Instant retryAt = Instant.MIN;

  NodeZones(KubernetesClient kubernetes, Duration relistInterval, SteadyClock clock) {
    this.clock = clock;
    this.nodes = new Informed<>(kubernetes.nodes(), relistInterval, NodeZones::trim, () -> {});
  }

  /** By the node's name. Throws if the API server does not answer. */
  Map<String, String> all() {
    if (clock.instant().isBefore(retryAt)) {
      return Map.of();
    }
    try {
      return nodes.list().stream()
          .map(Node::getMetadata)
          .filter(node -> node.getLabels().containsKey(LABEL))
          .collect(toMap(ObjectMeta::getName, node -> node.getLabels().get(LABEL)));
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      if (retryAt.equals(Instant.MIN)) {
        log.warn("The controller may not list nodes, so pods do not get their node's zone");
      }
      retryAt = clock.instant().plus(ofSeconds(30));
      return Map.of();
    }
  }

  @Override
  public void close() {
    nodes.close();
  }

  private static Node trim(Node node) {
    return new NodeBuilder()
        .withNewMetadata()
        .withName(node.getMetadata().getName())
        .withResourceVersion(node.getMetadata().getResourceVersion())
        .withLabels(Maps.filterKeys(node.getMetadata().getLabels(), LABEL::equals))
        .endMetadata()
        .build();
  }
}
