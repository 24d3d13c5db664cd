package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("containers")
@Tag("long")
class PlainManifestsTest {
  @Test
  void kubectlAloneInstallsRollcallAndTheExampleRegisters() {
    Cluster cluster = new Cluster("plain");
    try {
      cluster.kubectl("apply", "-k", "k8s");
      cluster.kubectl("apply", "-f", "k8s/example-service.yaml");
      cluster.kubectl("wait", "--for=condition=Available", "deployments", "--all", "--timeout=4m");

      eventually(
          () ->
              assertThat(
                      cluster.kubectl(
                          "exec",
                          "deployment/rollcall-gateway",
                          "--",
                          "wget",
                          "-qO-",
                          "http://rollcall-gateway/policy-service/"))
                  .contains("\"instance\":\"policy-service-"));
      if (System.getenv("ROLLCALL_TEST_HOST_ADDRESS") != null) {
        try (Stranger stranger = new Stranger(cluster)) {
          assertThat(stranger.waysIntoEtcd()).isEmpty();
        }
      }
      assertThat(cluster.kubectl("get", "configmap", "rollcall-upstreams", "-o", "yaml"))
          .containsPattern("    upstream \\w{4}.service.policy-service \\{\n");
      assertThat(
              cluster
                  .tryKubectl(
                      "auth",
                      "can-i",
                      "create",
                      "services",
                      "--as=system:serviceaccount:" + cluster.namespace + ":rollcall-controller")
                  .output())
          .startsWith("no");
    } finally {
      cluster.delete();
    }
  }
}
