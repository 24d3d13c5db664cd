package dev.rollcall.system.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The chart as a GitOps tool applies it, in a cluster that assigns user ids and sets a proxy. */
@Tag("containers")
class RenderedInstallTest {
  private static final String USER = "1000660000";

  /** Nothing listens at the proxy's address, so a request that goes there fails. */
  private static final String VALUES =
      """
      registry: &policy
        podSecurityContext: {runAsUser: %1$s, runAsGroup: 0, fsGroup: %1$s}
        env:
          - {name: http_proxy, value: "%2$s"}
          - {name: HTTP_PROXY, value: "%2$s"}
          - {name: https_proxy, value: "%2$s"}
          - {name: HTTPS_PROXY, value: "%2$s"}
          - {name: NO_PROXY, value: "$(KUBERNETES_SERVICE_HOST)"}
      controller: *policy
      gateway: *policy
      etcd: *policy
      demo: *policy
      """
          .formatted(USER, "http://127.0.0.1:9");

  private final Cluster cluster = new Cluster("platform");

  @AfterEach
  void removeNamespace() {
    cluster.delete();
  }

  @Test
  void itWorksAndApplyingItAgainChangesNothing() {
    cluster.apply(render("--include-crds", "--skip-tests"));
    cluster.kubectl("wait", "--for=condition=Available", "deployments", "--all", "--timeout=4m");
    cluster.apply(render("--show-only", "templates/test.yaml"));
    cluster.kubectl(
        "wait", "--for=jsonpath={.status.phase}=Succeeded", "pod/rollcall-test", "--timeout=2m");
    assertThat(cluster.kubectl("logs", "rollcall-test")).contains("\"instance\":\"rollcall-demo-");
    assertThat(cluster.kubectl("exec", "deployment/rollcall-gateway", "--", "id", "-u"))
        .startsWith(USER);
    String before = generationsAndTokens();

    cluster.apply(render("--include-crds", "--skip-tests"));

    assertThat(generationsAndTokens()).isEqualTo(before);
    assertThat(cluster.secret("rollcall-tokens", "admin")).hasSize(40);
    assertThat(
            cluster.kubectl(
                "get",
                "pods",
                "-l",
                "app.kubernetes.io/component=registry",
                "-o",
                "jsonpath={..restartCount}"))
        .matches("[0 ]+");
  }

  private String render(String... arguments) {
    return Chart.render(
        cluster.namespace,
        VALUES,
        ObjectArrays.concat(
            "--set=demo.enabled=true,demo.replicas=1,controller.replicas=1,gateway.replicas=1",
            arguments));
  }

  private String generationsAndTokens() {
    return cluster.kubectl(
            "get", "deployments,statefulsets,pdb", "-o", "jsonpath={.items[*].metadata.generation}")
        + cluster.get("secret/rollcall-tokens");
  }
}
