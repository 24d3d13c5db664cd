package dev.rollcall.controller.kubernetes.pods;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.input.RegistrationFields;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.teams.Team;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A labelled pod, the instance that it declares, and what is wrong with that, if anything. */
record ReadPod(Pod pod, Optional<Declared> declared, Optional<String> fault) {
  static final String KIND = "Pod";
  static final String LABEL = "rollcall.dev/service";

  private static final String PREFIX = "rollcall.dev/";

  /** Of a Deployment, a StatefulSet or DaemonSet, and an Argo Rollout. */
  private static final List<String> TEMPLATE_LABELS =
      List.of("pod-template-hash", "controller-revision-hash", "rollouts-pod-template-hash");

  private static final String METADATA = "metadata.";
  private static final List<String> ANNOTATIONS =
      List.of(
          "port", "protocol", "scheme", "tlsName", "weight", "version", "zone", METADATA + "KEY");

  /** Takes no team for a pod in Rollcall's own namespace. */
  static ReadPod of(Pod pod, Optional<Team> team, Optional<String> nodeZone) {
    ObjectMeta metadata = pod.getMetadata();
    if (metadata.getDeletionTimestamp() != null) {
      return new ReadPod(pod, Optional.empty(), Optional.empty());
    }
    InstanceKey key;
    try {
      key =
          new InstanceKey(
              ServiceNames.requireRoutable(metadata.getLabels().getOrDefault(LABEL, "")),
              metadata.getNamespace() + "." + metadata.getName());
    } catch (InvalidInputException e) {
      return new ReadPod(
          pod,
          Optional.empty(),
          Optional.of("The label " + LABEL + " gives an instance whose " + e.getMessage()));
    }
    Optional<String> objection = team.flatMap(found -> found.objectionToService(key.service()));
    if (objection.isPresent()) {
      return new ReadPod(pod, Optional.empty(), objection);
    }
    try {
      // A pod also lacks an address while its sandbox is made again.
      return new ReadPod(
          pod,
          declare(
              pod, key, pod.getStatus().getPodIP() == null ? null : registration(pod, nodeZone)),
          Optional.empty());
    } catch (InvalidInputException e) {
      return new ReadPod(
          pod, declare(pod, key, null), Optional.of("The annotation " + PREFIX + e.getMessage()));
    }
  }

  /** The little of a pod that this package reads. */
  static Pod trim(Pod pod) {
    ObjectMeta metadata = pod.getMetadata();
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .withUid(metadata.getUid())
        .withResourceVersion(metadata.getResourceVersion())
        .withDeletionTimestamp(metadata.getDeletionTimestamp())
        .withLabels(
            Maps.filterKeys(
                metadata.getLabels(),
                name ->
                    name.equals(LABEL)
                        || name.equals(NodeZones.LABEL)
                        || TEMPLATE_LABELS.contains(name)))
        .withAnnotations(
            Maps.filterKeys(metadata.getAnnotations(), name -> name.startsWith(PREFIX)))
        .endMetadata()
        .withNewSpec()
        .withNodeName(pod.getSpec().getNodeName())
        .withReadinessGates(pod.getSpec().getReadinessGates())
        .withContainers(new ContainerBuilder().withPorts(ports(pod)).build())
        .endSpec()
        .withNewStatus()
        .withPodIP(pod.getStatus().getPodIP())
        .withConditions(pod.getStatus().getConditions())
        .endStatus()
        .build();
  }

  private static Optional<Declared> declare(
      Pod pod, InstanceKey key, @Nullable Registration registration) {
    ObjectMeta metadata = pod.getMetadata();
    return Optional.of(
        new Declared(
            key,
            KIND + " " + metadata.getNamespace() + "/" + metadata.getName(),
            metadata.getUid(),
            registration,
            new PodReadiness(pod).isFit(),
            TEMPLATE_LABELS.stream()
                .flatMap(name -> Stream.ofNullable(metadata.getLabels().get(name)))
                .findFirst()
                .orElse(null)));
  }

  private static Registration registration(Pod pod, Optional<String> nodeZone) {
    ObjectNode given = JsonNodeFactory.instance.objectNode();
    ObjectNode metadata = JsonNodeFactory.instance.objectNode();
    pod.getMetadata()
        .getAnnotations()
        .forEach(
            (name, value) -> {
              if (name.startsWith(PREFIX + METADATA)) {
                metadata.put(name.substring((PREFIX + METADATA).length()), value);
              } else if (name.startsWith(PREFIX)) {
                given.put(name.substring(PREFIX.length()), value);
              }
            });
    Fields annotations = Fields.of("annotations", given).allowOnly(ANNOTATIONS, List.of());
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    ANNOTATIONS.forEach(name -> annotations.node(name).ifPresent(value -> body.set(name, value)));
    annotations
        .text("zone")
        .or(() -> Optional.ofNullable(pod.getMetadata().getLabels().get(NodeZones.LABEL)))
        .or(() -> nodeZone)
        .ifPresent(zone -> body.put("zone", zone));
    body.put("host", pod.getStatus().getPodIP())
        .put("port", port(pod, annotations.text("port")))
        .set("metadata", metadata);
    return RegistrationFields.read(Fields.of("annotations", body));
  }

  private static String port(Pod pod, Optional<String> given) {
    if (given.filter(text -> text.matches("\\d+")).isPresent()) {
      return given.orElseThrow();
    }
    List<Integer> found =
        ports(pod).stream()
            .filter(port -> given.map(name -> name.equalsIgnoreCase(port.getName())).orElse(true))
            .map(ContainerPort::getContainerPort)
            .distinct()
            .toList();
    if (found.size() != 1) {
      throw new InvalidInputException(
          "port",
          given
              .map(name -> "must be a number or the name of one TCP container port, not " + name)
              .orElse("is required, since the pod has " + found.size() + " TCP container ports"));
    }
    return found.get(0).toString();
  }

  /** A native sidecar is an init container that keeps running. */
  private static List<ContainerPort> ports(Pod pod) {
    return Stream.concat(
            pod.getSpec().getContainers().stream(),
            pod.getSpec().getInitContainers().stream()
                .filter(container -> "Always".equals(container.getRestartPolicy())))
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> requireNonNullElse(port.getProtocol(), "TCP").equals("TCP"))
        .toList();
  }
}
