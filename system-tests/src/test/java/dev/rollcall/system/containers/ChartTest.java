package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What the chart renders. It needs Helm and no cluster. */
@Tag("containers")
class ChartTest {
  private static final String EVERYTHING =
      """
      {demo: {enabled: true}, dns: {enabled: true}, etcd: {members: 3}, pools: {public: {}},
       sites: {tlsSecret: east, exports: [pay], peers: {west-2: {url: "https://west:8444", services: ["*"]}}},
       monitoring: {serviceMonitor: true, alertRules: true, grafanaDashboard: true},
       registry: {ingress: {enabled: true, hosts: [" Rollcall.test"]}}, gateway: {autoscaling: {enabled: true}}}
      """;

  @Test
  void twoRendersAreEqualAndEveryObjectNamesItsNamespace() {
    String manifests = Chart.render("platform", EVERYTHING);

    assertThat(Chart.render("platform", EVERYTHING)).isEqualTo(manifests);
    assertThat(Maps.filterKeys(Chart.objects(manifests), name -> !name.startsWith("ClusterRole")))
        .containsKey("Secret/rollcall-tokens")
        .allSatisfy(
            (name, object) ->
                assertThat(object.at("/metadata/namespace").asString(""))
                    .as(name)
                    .isEqualTo("platform"));
  }

  @ParameterizedTest
  @CsvSource({
    "registry, Deployment",
    "controller, Deployment",
    "gateway, Deployment",
    "demo, Deployment",
    "etcd, StatefulSet"
  })
  void everyWorkloadTakesTheUsualValues(String part, String kind) {
    String digest = "sha256:" + "a".repeat(64);
    String values =
        """
        %s:
          image: {repository: mine, tag: "1", digest: "%s"}
          imagePullSecrets: [{name: pull}]
          podAnnotations: {port: 9}
          podLabels: {team: a}
          priorityClassName: high
          topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
          podSecurityContext: {runAsUser: 7, fsGroup: null}
          securityContext: {readOnlyRootFilesystem: false}
          extraVolumes: [{name: more, emptyDir: {}}]
          extraVolumeMounts: [{name: more, mountPath: /more}]
          extraContainers: [{name: beside, image: b}]
          extraInitContainers: [{name: before, image: b}]
        """
            .formatted(part, digest);

    JsonNode pod =
        Chart.objects(Chart.render("platform", values, "--set", "demo.enabled=true"))
            .get(kind + "/rollcall-" + part)
            .at("/spec/template");

    assertThat(pod.at("/metadata/annotations/port").stringValue()).isEqualTo("9");
    Map.of(
            "/metadata/labels/team", "a",
            "/spec/priorityClassName", "high",
            "/spec/imagePullSecrets/0/name", "pull",
            "/spec/topologySpreadConstraints/0/labelSelector/matchLabels/app.kubernetes.io~1component",
                part,
            "/spec/securityContext/runAsUser", "7",
            "/spec/securityContext/fsGroup", "absent",
            "/spec/containers/0/image", "mine:1@" + digest,
            "/spec/containers/0/securityContext/readOnlyRootFilesystem", "false",
            "/spec/containers/1/name", "beside")
        .forEach(
            (place, value) ->
                assertThat(pod.at(place).asString("absent")).as(place).isEqualTo(value));
    assertThat(pod.at("/spec/volumes").findValuesAsString("name")).contains("more");
    assertThat(pod.at("/spec/containers/0").findValuesAsString("mountPath")).contains("/more");
    assertThat(pod.at("/spec/initContainers").findValuesAsString("name")).contains("before");
  }

  @ParameterizedTest
  @ValueSource(strings = {"registry", "gateway", "dns"})
  void everyServiceTakesTheUsualValues(String part) {
    JsonNode given =
        Project.yaml(
            "{type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerSourceRanges:"
                + " [10.0.0.0/8], ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv6, IPv4]}");

    JsonNode spec =
        Chart.objects(
                Chart.render(
                    "platform",
                    part + ": {service: " + given + "}",
                    "--set",
                    "dns.enabled=true,gateway.automaticRoutes=false"))
            .get("Service/rollcall-" + part)
            .path("spec");

    assertThat(spec.properties()).containsAll(given.properties());
  }

  @Test
  void theAutoscalerOwnsTheReplicasAndTheIngressLeadsToTheRegistry() {
    Map<String, JsonNode> objects = Chart.objects(Chart.render("platform", EVERYTHING));

    assertThat(objects.get("Deployment/rollcall-gateway").path("spec").has("replicas")).isFalse();
    assertThat(
            objects
                .get("HorizontalPodAutoscaler/rollcall-gateway")
                .at("/spec/scaleTargetRef/name")
                .asString())
        .isEqualTo("rollcall-gateway");
    assertThat(objects.get("Ingress/rollcall-registry").at("/spec/rules/0").toString())
        .contains("\"rollcall.test\"", "\"rollcall-registry\"");
  }

  @Test
  void aPoolStartsFromTheGatewaysValuesApartFromThoseThatSayWhoReachesIt() {
    Map<String, JsonNode> objects =
        Chart.objects(
            Chart.render(
                "platform",
                """
                gateway: {priorityClassName: high, proxyProtocol: true, service: {type: NodePort}}
                pools: {partners: {replicas: 5, services: [pay], verifyTls: false}, removed: null}
                """,
                "-f",
                "examples/pools/values.yaml"));

    assertThat(objects.get("Deployment/rollcall-gateway-partners").toString())
        .contains("\"replicas\":5", "\"high\"", "rollcall-upstreams-partners")
        .doesNotContain("PROXY_PROTOCOL");
    assertThat(Stream.of("", "-partners", "-public"))
        .map(pool -> objects.get("Service/rollcall-gateway" + pool).at("/spec/type").asString())
        .containsExactly("NodePort", "ClusterIP", "LoadBalancer");
    assertThat(objects.get("Deployment/rollcall-controller").toString())
        .contains("pools.partners.services=pay", "pools.partners.verify-tls=false");
    assertThat(objects)
        .containsKeys(
            "NetworkPolicy/rollcall-gateway-public", "PodDisruptionBudget/rollcall-gateway-public")
        .doesNotContainKey("Service/rollcall-gateway-removed");
  }

  @Test
  void theValuesForOpenShiftLeaveOutEveryId() {
    assertThat(Chart.render("platform", EVERYTHING, "-f", "helm/rollcall/values-openshift.yaml"))
        .contains("runAsNonRoot")
        .doesNotContain("runAsUser", "runAsGroup", "fsGroup:", "fsGroup\"");
  }

  @Test
  void withASecretOfTheUsersOwnTheChartMayTouchNone() {
    assertThat(
            Chart.render(
                "platform", "{auth: {existingSecret: mine}, etcd: {existingSecret: certificate}}"))
        .contains("secretName: mine")
        .doesNotContain("kind: Secret", "Filler", "[secrets]");
  }

  @Test
  void withNoGatewayTheControllerExpectsNone() {
    assertThat(Chart.render("platform", "gateway: {replicas: 0}"))
        .containsPattern("ROLLCALL_KUBERNETES_GATEWAYS_EXPECTED\\s+value: \"false\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gateway: {podAnotations: {}}                                | podAnotations
          registry: {image: {digest: abc}}                            | digest
          registry: {ingress: {enabled: true}}                        | must name a host
          gateway: {autoscaling: {enabled: true, minReplicas: 11}}    | more than maxReplicas
          gateway: {service: {type: LoadBalancer}}                    | Set gateway.automaticRoutes
          teams: {a: [web], b: {paths: [/web]}}                       | automatic route
          pools: {default: {}}                                        | pools.default
          pools: {public: {replica: 1}}                               | replica
          gateway: {services: [pay]}                                  | only for pools
          """)
  void aMistakeInTheValuesIsNamed(String values, String cause) {
    assertThat(Chart.refusal(values)).contains(cause);
  }

  /** The doubles stand for Docker and kind, and turn Helm's install into a render. */
  @Test
  void theLocalInstallAppliesTheUsersVariablesBesideItsOwnValues() {
    Path doubles = Project.folder("doubles");
    Map.of(
            "docker", "[ \"$1\" != image ] || echo sha256:built",
            "kind", "echo rollcall",
            "helm",
                "shift 2; " + Project.program("helm") + " template --kube-version 1.34.0 \"$@\"")
        .forEach(
            (name, script) ->
                assertThat(
                        Project.write(doubles.resolve(name), "#!/bin/sh\n" + script)
                            .toFile()
                            .setExecutable(true))
                    .isTrue());

    String output =
        Shell.run(
            Map.of("PATH", doubles + ":" + System.getenv("PATH")),
            List.of(
                "scripts/install-local",
                "kind",
                "--set",
                "registry.env[0].name=MINE,registry.env[0].value=one"));

    assertThat(
            Chart.objects(
                    output.substring(output.indexOf("---"), output.indexOf("The registry is at")))
                .get("Deployment/rollcall-registry")
                .toString())
        .contains(
            "{\"name\":\"MINE\",\"value\":\"one\"}", "\"rollcall.dev/image-id\":\"sha256:built\"");
  }

  @Test
  void byDefaultPoliciesGuardEtcdAndTheAdminPortAndOnlyTheValueOpensTheRegistry() {
    String manifests = Chart.render("platform", "{}");

    assertThat(Chart.objects(manifests))
        .containsKeys("NetworkPolicy/rollcall-etcd", "NetworkPolicy/rollcall-gateway");
    assertThat(manifests).doesNotContain("ROLLCALL_SECURITY_OPEN");
    assertThat(Chart.render("platform", "auth: {enabled: false}"))
        .containsPattern("ROLLCALL_SECURITY_OPEN\\s+value: \"true\"");
  }

  /** As the Operator does, this gives the target a label named service. */
  @Test
  void prometheusKeepsRollcallsServiceLabelWithTheServiceMonitorsSettings() {
    JsonNode endpoint =
        Chart.objects(Chart.render("platform", EVERYTHING))
            .get("ServiceMonitor/rollcall-controller")
            .at("/spec/endpoints/0");
    Stack stack = Stack.shared();
    stack.api.register("monitored", "a", Project.freePort());
    stack.api.settle();
    stack.gateway.fresh("/monitored/").expect(502);
    Path config =
        Project.write(
            Project.folder("prometheus").resolve("prometheus.yaml"),
            """
            scrape_configs:
              - {job_name: controller, scrape_interval: 1s, metrics_path: %s, honor_labels: %s,
                 static_configs: [{targets: ["127.0.0.1:%d"], labels: {service: rollcall-controller}}]}
            """
                .formatted(
                    endpoint.path("path").asString(),
                    endpoint.path("honorLabels").asBoolean(false),
                    stack.controller.port()));
    String address = "127.0.0.1:" + Project.freePort();

    try (Child prometheus =
        new Child(
            "prometheus",
            Map.of(),
            List.of(
                Project.program("prometheus"),
                "--config.file=" + config,
                "--web.listen-address=" + address,
                "--storage.tsdb.path=data"))) {
      eventually(
          () ->
              assertThat(
                      new Http("http://" + address)
                          .get("/api/v1/query?query=rollcall_gateway_requests_total")
                          .json()
                          .findValuesAsString("service"))
                  .as(prometheus.log())
                  .contains("monitored"));
    }
  }
}
