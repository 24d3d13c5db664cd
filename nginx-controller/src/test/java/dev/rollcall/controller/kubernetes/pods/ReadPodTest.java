package dev.rollcall.controller.kubernetes.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.teams.Team;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodReadinessGate;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadPodTest {
  private static final Optional<Team> TEAM =
      Optional.of(new Team("team-a", List.of("web-*"), List.of(), List.of(), List.of(), List.of()));

  private final Pod pod =
      new KubernetesSerialization()
          .unmarshal(
              """
              metadata: {namespace: team-a, name: web-1, uid: u, labels: {rollcall.dev/service: Web-Shop}, annotations: {other: x}}
              spec:
                containers: [{ports: [{name: http, containerPort: 8080}]}, {}]
              status: {podIP: 10.0.0.7}
              """,
              Pod.class);

  @Test
  void theLabelAloneMakesAnInstanceOnTheOnlyPort() {
    Declared declared = read().declared().orElseThrow();

    assertThat(declared.key()).isEqualTo(new InstanceKey("web-shop", "team-a.web-1"));
    assertThat(declared.registration().endpoint())
        .isEqualTo(new Endpoint(Scheme.HTTP, "10.0.0.7", null, 8080));
  }

  @Test
  void annotationsAreReadAsPeopleTypeThem() {
    pod.getSpec()
        .getContainers()
        .get(1)
        .setPorts(
            List.of(new ContainerPortBuilder().withName("rpc").withContainerPort(9090).build()));
    assertThat(read().fault())
        .contains(
            "The annotation rollcall.dev/port is required, since the pod has 2 TCP container"
                + " ports");

    Map.of(
            "Port",
            " RPC",
            "protocol",
            "gRPC",
            "scheme",
            "HTTPS",
            "weight",
            "3\n",
            "version",
            "v2",
            "zone",
            "east",
            "metadata.Tier",
            "gold")
        .forEach(this::annotate);

    Registration registration = read().declared().orElseThrow().registration();
    assertThat(registration.endpoint())
        .isEqualTo(new Endpoint(Protocol.GRPC, Scheme.HTTPS, "10.0.0.7", null, 9090));
    assertThat(registration.traits())
        .isEqualTo(new Traits(3, "east", "v2", Map.of("Tier", "gold")));
  }

  @ParameterizedTest
  @CsvSource({
    "port, admin",
    "port, 70000",
    "weight, heavy",
    "protocol, udp",
    "wieght, 1",
    "host, 10.9.9.9"
  })
  void aWrongAnnotationIsNamed(String name, String value) {
    annotate(name, value);

    assertThat(read().fault().orElseThrow())
        .startsWith("The annotation rollcall.dev/" + name + " ");
    assertThat(read().declared().orElseThrow().registration()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"pay, may not use the service pay", "'', service must be"})
  void aNameThatIsNotTheTeamsIsRefused(String name, String message) {
    pod.getMetadata().getLabels().put(ReadPod.LABEL, name);

    assertThat(read().declared()).isEmpty();
    assertThat(read().fault().orElseThrow()).contains(message);
  }

  @Test
  void aTerminatingPodIsNoInstance() {
    condition("Ready", "True", 1);
    pod.getMetadata().setDeletionTimestamp(Instant.EPOCH.toString());

    assertThat(read().declared()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ready                          | none  | True  | True  | 5 | true
          waits for another's gate       | none  | True  | False | 1 | false
          starting                       | False | False | False | 1 | false
          waits for the gate             | False | True  | False | 1 | true
          the kubelet has yet to see it  | True  | True  | False | 1 | true
          its probe fails                | True  | False | False | 5 | false
          its node is lost               | True  | True  | False | 9 | false
          """)
  void aPodWithTheGateFollowsItsContainersUntilItHasBeenReady(
      String story, String gate, String containers, String ready, int readySince, boolean fit) {
    if (!gate.equals("none")) {
      pod.getSpec().setReadinessGates(List.of(new PodReadinessGate(PodReadiness.GATE)));
      condition(PodReadiness.GATE, gate, 6);
    }
    condition("ContainersReady", containers, 5);
    condition("Ready", ready, readySince);

    assertThat(read().declared().orElseThrow().ready()).as(story).isEqualTo(fit);
  }

  @Test
  void aPodThatAnotherGateHasNotLetThroughGetsNoTraffic() {
    pod.getSpec()
        .setReadinessGates(
            List.of(new PodReadinessGate(PodReadiness.GATE), new PodReadinessGate("warm")));
    condition("ContainersReady", "True", 5);
    assertThat(read().declared().orElseThrow().ready()).isFalse();

    condition("warm", "True", 6);
    assertThat(read().declared().orElseThrow().ready()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "Always, TCP, proxy, 9090",
    "Always, TCP, http, 8080",
    "Always, TCP, '', is required",
    "Always, UDP, '', 8080",
    "Always, UDP, proxy, one TCP container port",
    ", TCP, '', 8080"
  })
  void portsAreThoseOverTcpOfContainersAndNativeSidecars(
      String restartPolicy, String protocol, String annotation, String outcome) {
    pod.getSpec()
        .setInitContainers(
            List.of(
                new ContainerBuilder()
                    .withRestartPolicy(restartPolicy)
                    .withPorts(new ContainerPort(9090, null, null, "proxy", protocol))
                    .build()));
    annotate("port", annotation);

    assertThat(read().fault().orElseGet(() -> String.valueOf(registration().endpoint().port())))
        .contains(outcome);
  }

  @Test
  void aPodWithNoZoneOfItsOwnHasItsNodes() {
    assertThat(registration().traits().zone()).isEqualTo("west");

    pod.getMetadata().getLabels().put(NodeZones.LABEL, "north");
    assertThat(registration().traits().zone()).isEqualTo("north");

    annotate("zone", "east");
    assertThat(registration().traits().zone()).isEqualTo("east");
  }

  private Registration registration() {
    return read().declared().orElseThrow().registration();
  }

  private ReadPod read() {
    return ReadPod.of(ReadPod.trim(pod), TEAM, Optional.of("west"));
  }

  private void annotate(String name, String value) {
    pod.getMetadata().getAnnotations().put("rollcall.dev/" + name, value);
  }

  private void condition(String type, String status, int since) {
    pod.getStatus()
        .getConditions()
        .add(
            new PodConditionBuilder()
                .withType(type)
                .withStatus(status)
                .withLastTransitionTime(Instant.ofEpochSecond(since).toString())
                .build());
  }
}
