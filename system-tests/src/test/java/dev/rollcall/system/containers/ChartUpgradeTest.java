package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Resources.route;
import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import dev.rollcall.system.rig.Shell;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** From the last release's chart and images to today's, and back. */
@Tag("containers")
@Tag("long")
class ChartUpgradeTest {
  private static final String TOKENS = "secret/" + Release.NAME + "-tokens";

  /** Custom resource definitions outlive a test, and the last release must install its own. */
  @BeforeAll
  static void removeDefinitions() {
    Cluster cluster = new Cluster("definitions");
    cluster.kubectl("delete", "--ignore-not-found", "-f", "helm/rollcall/crds");
    cluster.delete();
  }

  @Test
  void theUpgradeAndTheRollbackFailNoRequestAndKeepTokensRoutesAndInstances() {
    String node = Cluster.assumeOnTheNode();
    try (Backend vm = new Backend("vm", node);
        Release release = new Release(Released.root().resolve("helm/rollcall"))) {
      Cluster cluster = release.cluster;
      release.api.register("on-a-vm", vm, "'host': '" + node + "', 'ttlSeconds': 600");
      cluster.apply(route("own", "{service: on-a-vm, paths: [/own]}"));
      cluster.kubectl("wait", "--for=condition=Programmed", "serviceroute/own", "--timeout=90s");
      cluster.kubectl(
          "patch", TOKENS, "-p", "{\"stringData\": {\"write.pay\": \"added-by-the-operator\"}}");
      JsonNode tokens = cluster.get(TOKENS).path("data");
      eventually(() -> assertThat(release.servingDemoPods()).hasSize(3));

      try (Load demo = new Load(release.gateway + "/policy-service/");
          Load routed = new Load(release.gateway + "/own")) {
        List<Runnable> steps =
            List.of(
                () -> {
                  cluster.kubectl("apply", "-f", "helm/rollcall/crds");
                  cluster.helm(
                      "upgrade",
                      "prod",
                      "helm/rollcall",
                      "--reset-then-reuse-values",
                      "--wait",
                      "--timeout=4m");
                },
                () -> cluster.helm("rollback", "prod", "--wait", "--timeout=4m"));
        for (Runnable step : steps) {
          Set<String> old =
              Stream.of("registry", "controller", "demo")
                  .flatMap(part -> cluster.pods(part).keySet().stream())
                  .collect(toSet());

          step.run();

          eventually(() -> assertThat(cluster.kubectl("get", "pods")).doesNotContain(old));
          eventually(release.api::settle);
          demo.assertNoFailure();
          routed.assertNoFailure();
          assertThat(cluster.get(TOKENS).path("data")).isEqualTo(tokens);
          if (step.equals(steps.get(1))) {
            assertThat(restoreEtcdLeases(cluster)).matches("Gave [1-9].*\\s");
          }
          assertThat(release.api.heartbeat("on-a-vm", "vm").status()).isEqualTo(204);
          assertThat(release.api.ids("policy-service")).hasSize(3);
        }
      }
    }
  }

  private static String restoreEtcdLeases(Cluster cluster) {
    return Shell.run(
        Map.of(),
        Stream.concat(
                Stream.of(Project.ROOT.resolve("scripts/restore-etcd-leases").toString()),
                cluster.kubectlLine("exec", Release.NAME + "-etcd-0", "--", "etcdctl").stream())
            .toList());
  }
}
