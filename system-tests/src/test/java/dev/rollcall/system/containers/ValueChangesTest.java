package dev.rollcall.system.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Values that are changed after the install. No pod needs to run, so none can be scheduled. */
@Tag("containers")
class ValueChangesTest {
  private static final String NO_PODS =
      """
      registry: &nowhere {nodeSelector: {nowhere: "true"}}
      controller: *nowhere
      gateway: *nowhere
      etcd: {external: {endpoints: ["http://127.0.0.1:9"]}}
      """;
  private static final String GATEWAY = "deployment/rollcall-gateway";

  private final Cluster cluster = new Cluster("values");

  @AfterEach
  void removeNamespace() {
    cluster.delete();
  }

  @Test
  void turningDnsOnByAPatchLeadsBothProtocolsToTheRegistry() {
    cluster.apply(render());
    cluster.apply(render("--set=dns.enabled=true"));

    assertThat(dnsTargets()).containsExactlyInAnyOrder("UDP 8600", "TCP 8601");
  }

  @Test
  void anUpgradeByAPatchKeepsBothProtocolsOfDns() {
    Path values = Project.write(Project.folder("values").resolve("values.yaml"), NO_PODS);
    cluster.apply(
        cluster.helm(
            "template",
            "rollcall",
            Released.root().resolve("helm/rollcall").toString(),
            "--kube-version=1.34.0",
            "--skip-tests",
            "--values=" + values,
            "--set=dns.enabled=true"));
    cluster.apply(render("--set=dns.enabled=true"));

    assertThat(dnsTargets()).containsExactlyInAnyOrder("UDP 8600", "TCP 8601");
  }

  @Test
  void turningAutoscalingOnWithHelmKeepsTheGateways() {
    Path values = Project.write(Project.folder("values").resolve("values.yaml"), NO_PODS);
    for (boolean autoscaling : List.of(false, true, true)) {
      cluster.helm(
          "upgrade",
          "--install",
          "rollcall",
          "helm/rollcall",
          "--skip-crds",
          "--values=" + values,
          "--set=gateway.replicas=3,gateway.autoscaling.enabled=" + autoscaling);

      assertThat(cluster.get(GATEWAY).at("/spec/replicas").asInt()).isEqualTo(3);
    }
  }

  @Test
  void turningItOnWithKubectlKeepsThemAfterTheManualsStep() {
    cluster.apply(render("--set=gateway.replicas=3"));
    String next = render("--set=gateway.autoscaling.enabled=true");

    String step =
        Project.find("`kubectl (annotate deployment [^`]*)`", "docs/kubernetes.md")
            .findFirst()
            .orElseThrow();
    cluster.kubectl(step.split(" "));
    cluster.apply(next);

    assertThat(cluster.get(GATEWAY).at("/spec/replicas").asInt()).isEqualTo(3);
  }

  private String render(String... arguments) {
    return Chart.render(cluster.namespace, NO_PODS, ObjectArrays.concat("--skip-tests", arguments));
  }

  /** Each port of the Service, with the number that it leads to in a pod. */
  private List<String> dnsTargets() {
    JsonNode declared =
        cluster.get("deployment/rollcall-registry").at("/spec/template/spec/containers/0/ports");
    return cluster
        .get("service/rollcall-dns")
        .at("/spec/ports")
        .valueStream()
        .map(
            port ->
                port.path("protocol").asString()
                    + " "
                    + declared
                        .valueStream()
                        .filter(each -> each.path("name").equals(port.path("targetPort")))
                        .map(each -> each.path("containerPort"))
                        .findFirst()
                        .orElse(port.path("targetPort")))
        .toList();
  }
}
