package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Resources.route;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Shell;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** From the last release's chart and images to today's, and back. */
@Tag("containers")
@Tag("long")
class ChartUpgradeTest {
  private static final String TOKENS = "secret/" + Release.NAME + "-tokens";
  private static final String CERTIFICATE = Release.NAME + "-etcd-tls";

  /** Custom resource definitions outlive a test, and the last release must install its own. */
  @BeforeEach
  void removeDefinitions() {
    Cluster cluster = new Cluster("definitions");
    cluster.kubectl("delete", "--ignore-not-found", "-f", "helm/rollcall/crds");
    cluster.delete();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void theUpgradeARotationAndTheRollbackLoseNoRequestInstanceOrToken(int members) {
    int pods = Scale.of(1, 2);
    String node = Cluster.assumeOnTheNode();
    try (Backend vm = new Backend("vm", node);
        Release release =
            new Release(
                Released.root().resolve("helm/rollcall"),
                "--set",
                "etcd.members=" + members + ",controller.replicas=" + pods,
                "--set",
                "registry.replicas=%d,gateway.replicas=%d,demo.replicas=%d"
                    .formatted(members == 1 ? 2 : pods, pods, pods),
                "--set",
                "gateway.extra.server.mark=location = /mark { return 418; }");
        Stranger stranger = new Stranger(release.cluster)) {
      Cluster cluster = release.cluster;
      release.api.register("on-a-vm", vm, "'host': '" + node + "', 'ttlSeconds': 900");
      cluster.apply(route("own", "{service: on-a-vm, paths: [/own]}"));
      cluster.kubectl("wait", "--for=condition=Programmed", "serviceroute/own", "--timeout=90s");
      cluster.kubectl(
          "patch", TOKENS, "-p", "{\"stringData\": {\"write.pay\": \"added-by-the-operator\"}}");
      JsonNode tokens = cluster.get(TOKENS).path("data");
      eventually(() -> assertThat(release.servingDemoPods()).hasSize(pods));

      try (Load demo = new Load(release.gateway + "/policy-service/");
          Load routed = new Load(release.gateway + "/own")) {
        BiConsumer<String, Runnable> step =
            (name, action) -> {
              figure(
                  name + ", " + members + " members",
                  timed(
                      () -> {
                        action.run();
                        release.awaitRollouts();
                      }));
              demo.assertNoFailure();
              routed.assertNoFailure();
              Load.once(release.gateway + "/mark").expect(418);
              assertThat(cluster.get(TOKENS).path("data")).as(name).isEqualTo(tokens);
              assertThat(release.api.ids("policy-service")).as(name).hasSize(pods);
              assertThat(release.api.story("service=policy-service"))
                  .as(name)
                  .contains("registered write.policy-service")
                  .doesNotContain("expired");
              assertThat(release.api.ids("on-a-vm")).as(name).containsExactly("vm");
            };

        cluster.kubectl("apply", "-f", "helm/rollcall/crds");
        assertThat(upgrade(cluster).output()).contains("Upgrade with --set etcd.tls=false");
        step.accept(
            "first step", () -> assertSucceeds(upgrade(cluster, "--set", "etcd.tls=false")));
        release.api.heartbeat("on-a-vm", "vm").expect(204);
        assertThat(stranger.waysIntoEtcd()).anyMatch(way -> way.contains(" put "));

        step.accept(
            "second step", () -> assertSucceeds(upgrade(cluster, "--set", "etcd.tls=true")));
        assertThat(stranger.waysIntoEtcd()).isEmpty();

        stranger.steal(CERTIFICATE);
        assertThat(stranger.waysIntoEtcd()).isNotEmpty();
        step.accept(
            "rotation", () -> release.follow("docs/security.md", "Rotating etcd's certificate"));
        assertThat(stranger.waysIntoEtcd()).isEmpty();

        if (members > 1) {
          assertThat(
                  cluster.kubectl(
                      "exec", Release.NAME + "-etcd-0", "--", "etcdctl", "member", "list"))
              .doesNotContain("http://");
          step.accept("TLS off", () -> assertSucceeds(upgrade(cluster, "--set", "etcd.tls=false")));
        }
        step.accept(
            "rollback", () -> cluster.helm("rollback", "prod", "1", "--wait", "--timeout=4m"));
        restoreEtcdLeases(cluster);
        // Who gave the lease varies: the release also gives new ones when it sees etcd restart.
        assertThat(
                Shell.run(
                    Map.of(),
                    etcdctl(cluster, "get", "/rollcall/v1/instances/on-a-vm/vm", "-w", "fields")))
            .containsPattern("\"Lease\" : [1-9]");
        release.api.heartbeat("on-a-vm", "vm").expect(204);
      }
    }
  }

  private static Shell.Result upgrade(Cluster cluster, String... values) {
    return cluster.tryHelm(
        ObjectArrays.concat(
            new String[] {
              "upgrade",
              "prod",
              "helm/rollcall",
              "--reset-then-reuse-values",
              "--wait",
              "--timeout=4m"
            },
            values,
            String.class));
  }

  private static void assertSucceeds(Shell.Result result) {
    assertThat(result.exitCode()).as(result.output()).isZero();
  }

  private static void restoreEtcdLeases(Cluster cluster) {
    Shell.run(
        Map.of(),
        Stream.concat(
                Stream.of(Project.ROOT.resolve("scripts/restore-etcd-leases").toString()),
                etcdctl(cluster).stream())
            .toList());
  }

  private static List<String> etcdctl(Cluster cluster, String... arguments) {
    return cluster.kubectlLine(
        ObjectArrays.concat(
            new String[] {"exec", Release.NAME + "-etcd-0", "--", "etcdctl"},
            arguments,
            String.class));
  }
}
