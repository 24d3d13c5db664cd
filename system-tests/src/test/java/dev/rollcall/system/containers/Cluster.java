package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Project.unchecked;
import static dev.rollcall.system.rig.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;
import tools.jackson.databind.JsonNode;

/**
 * A namespace in a cluster that was named explicitly or started for the tests; never the user's
 * current one.
 */
final class Cluster {
  static final int REGISTRY_NODE_PORT = 30761;
  static final int GATEWAY_NODE_PORT = 30800;

  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  private static K3sContainer k3s;
  private static Http apiServer;
  private static String kubeconfig = System.getenv("ROLLCALL_TEST_KUBECONFIG");

  final String namespace;

  Cluster(String name) {
    startIfNeeded();
    namespace = name + "-" + ProcessHandle.current().pid() + "-" + NAMESPACES.incrementAndGet();
    kubectl("create", "namespace", namespace);
    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
  }

  String kubectl(String... arguments) {
    return Shell.run(Map.of(), command("kubectl", arguments));
  }

  /** The command line that runs kubectl, for a script to run. */
  List<String> kubectlLine(String... arguments) {
    return command("kubectl", arguments);
  }

  String helm(String... arguments) {
    return Shell.run(Map.of(), command("helm", arguments));
  }

  Shell.Result tryHelm(String... arguments) {
    return Shell.attempt(Map.of(), command("helm", arguments));
  }

  Shell.Result tryKubectl(String... arguments) {
    return Shell.attempt(Map.of(), command("kubectl", arguments));
  }

  JsonNode get(String object) {
    return Http.JSON.readTree(kubectl("get", object, "-o", "json"));
  }

  void apply(String yaml) {
    kubectl(
        "apply",
        "-f",
        Project.write(Project.folder("manifest").resolve("manifest.yaml"), yaml).toString());
  }

  /** For more requests than kubectl could start processes for. */
  Http apiServer() {
    synchronized (Cluster.class) {
      if (apiServer == null) {
        int port = Project.freePort();
        Child proxy =
            new Child("kubectl-proxy", Map.of(), command("kubectl", "proxy", "--port=" + port));
        eventually(() -> assertThat(proxy.log()).contains("Starting to serve"));
        apiServer = new Http("http://127.0.0.1:" + port);
      }
      return apiServer;
    }
  }

  /** The pods of one component that are not being deleted, by name, with their addresses. */
  Map<String, String> pods(String component) {
    return Http.JSON
        .readTree(
            kubectl("get", "pods", "-l", "app.kubernetes.io/component=" + component, "-o", "json"))
        .path("items")
        .valueStream()
        .filter(pod -> pod.at("/metadata/deletionTimestamp").isMissingNode())
        .collect(
            toMap(
                pod -> pod.at("/metadata/name").asString(),
                pod -> pod.at("/status/podIP").asString("")));
  }

  String url(String service) {
    JsonNode spec = get("service/" + service).path("spec");
    return k3s == null
        ? "http://" + spec.path("clusterIP").asString() + ":" + spec.at("/ports/0/port").asInt()
        : "http://" + k3s.getHost() + ":" + k3s.getMappedPort(spec.at("/ports/0/nodePort").asInt());
  }

  String secret(String name, String key) {
    return new String(
        Base64.getDecoder().decode(get("secret/" + name).path("data").path(key).asString()), UTF_8);
  }

  /**
   * The address at which pods reach the tests. Skips the test unless it runs on the cluster's node.
   */
  static String assumeOnTheNode() {
    return Project.setting("ROLLCALL_TEST_HOST_ADDRESS");
  }

  /** Saves the logs, which a failure's reader needs, and removes the namespace. */
  void delete() {
    Project.write(
        Project.folder(namespace).resolve("log"),
        tryKubectl("logs", "-l", "app.kubernetes.io/name=rollcall", "--prefix", "--tail=200")
                .output()
            + tryKubectl("get", "pods,events").output());
    // The next test needs the node ports before the namespace has gone.
    kubectl("delete", "services", "--all");
    kubectl("delete", "namespace", namespace, "--wait=false");
  }

  private List<String> command(String program, String... arguments) {
    return Stream.concat(
            Stream.of(
                Project.program(program), "--kubeconfig", kubeconfig, "--namespace", namespace),
            Stream.of(arguments))
        .toList();
  }

  private static synchronized void startIfNeeded() {
    if (kubeconfig != null) {
      return;
    }
    assumeTrue(
        DockerClientFactory.instance().isDockerAvailable(),
        "neither ROLLCALL_TEST_KUBECONFIG nor Docker is available");
    Path folder = Project.folder("k3s");
    String archive = folder.resolve("images.tar").toString();
    Shell.run(
        "sh", "-c", "images=$(scripts/build-images) && docker save -o \"$0\" $images", archive);
    k3s = new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.1-k3s1"));
    k3s.addExposedPorts(REGISTRY_NODE_PORT, GATEWAY_NODE_PORT);

    k3s.start();
    k3s.copyFileToContainer(MountableFile.forHostPath(archive), "/images.tar");
    assertThat(
            unchecked(
                    () ->
                        k3s.execInContainer(
                            "ctr", "-n", "k8s.io", "images", "import", "/images.tar"))
                .getExitCode())
        .isZero();
    kubeconfig = Project.write(folder.resolve("kubeconfig"), k3s.getKubeConfigYaml()).toString();
  }
}
