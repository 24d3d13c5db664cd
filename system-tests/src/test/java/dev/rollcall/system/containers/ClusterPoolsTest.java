package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Resources.route;
import static dev.rollcall.system.rig.Resources.staticService;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Pools, zones and a second installation in Kubernetes. Later tests use the pods of the first. */
@Tag("containers")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterPoolsTest {

  private static final String SMALL =
      "demo.enabled=false,registry.replicas=1,controller.replicas=1,gateway.replicas=1";
  private static final String OPEN_ETCD = "etcd.tls=false,networkPolicy.enabled=false";
  private static final String PUBLIC = Release.NAME + "-gateway-public";
  private static final String ZONE = "topology.kubernetes.io/zone";

  @AutoClose private static Release release;
  @AutoClose private static Backend vm;
  private static Cluster cluster;
  private static Api api;
  private static String node;

  @BeforeAll
  static void install() {
    node = Cluster.assumeOnTheNode();
    vm = new Backend("vm", node);
    release = new Release("--set", SMALL + "," + OPEN_ETCD + ",pools.public.replicas=1");
    cluster = release.cluster;
    api = release.api;
  }

  @Test
  @Order(1)
  void aPublicPoolServesOnlyItsRoutesAndOtherServicesDoNotReloadIt() {
    cluster.apply(
        route("open", "{service: web, paths: [/open], pools: [public]}")
            + route("misspelt", "{service: web, paths: [/lost], pools: [pubilc]}"));
    cluster.kubectl("apply", "-f", "examples/vms-to-pods/3-pods.yaml");
    cluster.kubectl("rollout", "status", "deployment/web", "--timeout=3m");
    cluster.kubectl("wait", "--for=condition=Programmed", "serviceroute/open", "--timeout=90s");
    Load.once(cluster.url(PUBLIC) + "/open").expect(200);
    Load.once(cluster.url(PUBLIC) + "/web/").expect(404);
    Load.once(release.gateway + "/open").expect(404);
    assertThat(cluster.get("serviceroute/misspelt").path("status").toString())
        .contains("There is no pool pubilc", "Pending");
    api.delete("/v1/maintenance/none?wait=50s").expect(200);
    JsonNode file = cluster.get("configmap/" + Release.NAME + "-upstreams-public");

    api.register("inner", vm, "'host': '" + node + "'");
    api.delete("/v1/maintenance/none?wait=50s").expect(200);

    Load.once(release.gateway + "/inner/").expect(200);
    assertThat(cluster.get("configmap/" + Release.NAME + "-upstreams-public")).isEqualTo(file);
  }

  @Test
  @Order(2)
  void aSplitThatNamesOnlyAVersionThatHasGoneSaysWhoServes() {
    cluster.apply(route("web", "{service: web, split: [{version: v1, percent: 100}]}"));
    cluster.kubectl("wait", "--for=condition=Programmed", "serviceroute/web", "--timeout=90s");

    Load.once(release.gateway + "/web/").expect(200);
    eventually(
        () ->
            assertThat(cluster.kubectl("describe", "serviceroute/web"))
                .containsSubsequence("goes to pod", "SplitHasNoInstance"));
  }

  @Test
  @Order(3)
  void maintenanceOfANodesZoneTakesItsPodsOut() {
    cluster.kubectl("label", "nodes", "--all", ZONE + "=east");
    try {
      eventually(() -> assertThat(api.ids("web", "zone=east")).hasSize(2));

      assertThat(api.maintain("east?force=true&wait=50s", "'zone': 'east'").expect(200).body())
          .isEqualTo("{\"drained\":true,\"withoutZone\":1}");

      Load.once(release.gateway + "/web/").expect(503);
      Load.once(cluster.url(PUBLIC) + "/open").expect(503);
    } finally {
      cluster.kubectl("label", "nodes", "--all", ZONE + "-");
      api.delete("/v1/maintenance/east?wait=50s").expect(200);
    }
  }

  @Test
  @Order(4)
  void anUninstallOfASecondInstallationLeavesNoPoolAndNoInstanceBehind() {
    Cluster second = new Cluster("second");
    try {
      second.helm(
          "install",
          "rollcall",
          "helm/rollcall",
          "--wait",
          "--set",
          SMALL + ",registry.replicas=0,auth.enabled=false",
          "--set",
          "controller.registryUrls={" + api.url() + "}",
          "--set",
          "etcd.external.endpoints={http://%s-etcd.%s:2379}"
              .formatted(Release.NAME, cluster.namespace));
      second.apply(staticService("theirs", "{id: a, host: " + node + ", port: " + vm.port() + "}"));
      eventually(() -> Load.once(release.gateway + "/theirs/").expect(200));
      assertThat(api.get("/v1/gateways").json().path("pools")).hasSize(3);

      figure("helm uninstall on a shared etcd", timed(() -> second.helm("uninstall", "rollcall")));

      assertThat(api.get("/v1/gateways").json().path("pools")).hasSize(2);
      assertThat(api.ids("theirs")).isEmpty();
      api.settle();
    } finally {
      second.delete();
    }
  }

  @Test
  @Order(5)
  void aFrozenPoolHoldsUpItsOwnServicesUntilItIsRemovedAndItsPodHasEnded() {
    String drain = Api.path("web", "none") + "?wait=";
    ProcessHandle script =
        ProcessHandle.allProcesses()
            .filter(each -> each.info().commandLine().orElse("").endsWith("gateway.sh"))
            .filter(
                each ->
                    Project.read(Path.of("/proc/" + each.pid() + "/environ"))
                        .contains("GATEWAY_POOL=public"))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    signal(script, "STOP");

    api.delete(Api.path("inner", "vm") + "?wait=50s").expect(200);
    assertThat(api.delete(drain + "3s").expect(202).body()).contains(PUBLIC);
    release.helm("upgrade", "--set", SMALL + "," + OPEN_ETCD);
    api.delete(drain + "3s").expect(202);
    if (Scale.of(0, 1) == 0) {
      // It would otherwise take its whole grace period.
      signal(script, "CONT");
    }

    figure(
        "a removed pool to a confirmed drain",
        eventually(() -> api.delete(drain + "1s").expect(200)));
    eventually(() -> assertThat(cluster.kubectl("get", "configmaps")).doesNotContain("public"));
  }

  private static void signal(ProcessHandle script, String name) {
    Stream.concat(Stream.of(script), script.descendants())
        .forEach(
            each ->
                Shell.attempt(Map.of(), List.of("sh", "-c", "kill -" + name + " " + each.pid())));
  }
}
