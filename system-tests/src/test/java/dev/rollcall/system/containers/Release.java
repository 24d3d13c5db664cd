package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The chart, installed under a name and in a namespace that are not the defaults. */
final class Release implements AutoCloseable {
  static final String NAME = "rollcall-prod";

  final Cluster cluster = new Cluster("shop");
  final Api api;
  final String token;
  final String gateway;

  private final Path chart;

  Release(String... helmArguments) {
    this(Project.ROOT.resolve("helm/rollcall"), helmArguments);
  }

  Release(Path chart, String... helmArguments) {
    this.chart = chart;
    try {
      figure("helm install --wait", timed(() -> helm("install", helmArguments)));
    } catch (AssertionError e) {
      cluster.delete();
      throw e;
    }
    token = cluster.secret(NAME + "-tokens", "admin");
    api = new Api(cluster.url(NAME + "-registry"), "Authorization", "Bearer " + token);
    gateway = cluster.url(NAME + "-gateway");
  }

  void helm(String verb, String... arguments) {
    List<String> all =
        new ArrayList<>(
            List.of(
                verb,
                "prod",
                chart.toString(),
                "--wait",
                "--timeout=5m",
                "--set",
                "demo.enabled=true",
                "--set",
                "registry.service.type=NodePort,registry.service.nodePort="
                    + Cluster.REGISTRY_NODE_PORT,
                "--set",
                "gateway.service.type=NodePort,gateway.service.nodePort="
                    + Cluster.GATEWAY_NODE_PORT));
    all.addAll(List.of(arguments));
    cluster.helm(all.toArray(String[]::new));
  }

  /** Registers one of the demo's pods under another name. */
  void registerDemoPodAs(String service) {
    api.register(
        service,
        "a",
        8080,
        "'host': '" + new TreeMap<>(cluster.pods("demo")).firstEntry().getValue() + "'");
  }

  String file() {
    return cluster
        .get("configmap/" + NAME + "-upstreams")
        .path("data")
        .path("rollcall.conf")
        .asString("");
  }

  Set<String> servingDemoPods() {
    return IntStream.range(0, 30)
        .mapToObj(
            each ->
                Load.once(gateway + "/policy-service/")
                    .expect(200)
                    .json()
                    .path("instance")
                    .asString())
        .collect(toSet());
  }

  /** Runs the first block of commands under a heading of the manual. */
  void follow(String page, String heading) {
    String commands =
        Project.find("(?s)# " + heading + "\n.*?```sh\n(.*?)```", page).findFirst().orElseThrow();
    Shell.run(
        "sh",
        "-ec",
        commands
            .replace("rollcall-", NAME + "-")
            .replace("kubectl", String.join(" ", cluster.kubectlLine())));
  }

  /**
   * Waits until every pod is of its workload's newest template and ready, and a change is
   * confirmed.
   */
  void awaitRollouts() {
    cluster.kubectl("rollout", "status", "deployments,statefulsets", "--timeout=4m");
    eventually(
        () ->
            assertThat(cluster.kubectl("get", "pods", "--field-selector=status.phase!=Succeeded"))
                .doesNotContain("Terminating", "0/1"));
    eventually(api::settle);
  }

  String leader() {
    return cluster.get("lease/" + NAME + "-controller").at("/spec/holderIdentity").asString();
  }

  String leaderAddress() {
    return cluster.pods("controller").get(leader());
  }

  /**
   * A container's first process ignores a stop signal from inside, so it must come from the node.
   */
  static long processOf(String pod) {
    return processWith("ROLLCALL_CONTROLLER_NAME=" + pod);
  }

  /** The newest program in any pod that has this in its environment. */
  static long processWith(String variable) {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().command().orElse("").matches(".*/(java|etcd)"))
        .sorted(Comparator.<ProcessHandle>reverseOrder())
        .map(ProcessHandle::pid)
        .filter(pid -> Project.read(Path.of("/proc/" + pid + "/environ")).contains(variable + "\0"))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    cluster.delete();
  }
}
