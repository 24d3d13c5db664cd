package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Resources.route;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.lastingly;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.ShopRoutes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** One release, since an install takes a minute. Only the last test leaves it unusable. */
@Tag("containers")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KubernetesTest {
  private static final String NAME = Release.NAME;
  private static final String VALUES =
      "dns.enabled=true,etcd.members=3,controller.exportServices=true,controller.env[0].name=ROLLCALL_KUBERNETES_EXPORT_RETENTION,controller.env[0].value=3s,gateway.accessLog=/dev/stdout"
          + " json,gateway.trustedProxies={10.0.0.0/8},gateway.tls.hosts.shop\\.test=shop-tls,gateway.extra.server.mark=location"
          + " = /mark { return 418; }";

  @AutoClose private static Release release;
  private static Cluster cluster;

  @BeforeAll
  static void install() {
    release = new Release("--set", VALUES);
    cluster = release.cluster;
  }

  @Test
  @Order(0)
  void theDemoRegistersAndTheGatewayBalancesOverIt() {
    Map<String, String> demos = cluster.pods("demo");

    eventually(() -> assertThat(release.servingDemoPods()).hasSize(3).isEqualTo(demos.keySet()));
    demos.forEach(
        (name, address) ->
            assertThat(release.file())
                .contains("server " + address + ":8080 max_fails=0; # " + name));
    new Api(release.api.url()).get("/v1/services").expect(401);
    cluster.helm("test", "prod");
  }

  @Test
  void changesReachEveryGatewayPod() {
    Cluster.assumeOnTheNode();
    Collection<String> gateways = cluster.pods("gateway").values();
    String body = "'host': '" + cluster.pods("demo").values().iterator().next() + "'";
    List<Duration> times = new ArrayList<>();
    for (int change = 0; change < 30; change++) {
      int status = change % 2 == 0 ? 200 : 404;
      Duration write =
          timed(
              () -> {
                if (status == 200) {
                  release.api.register("timed", "a", 8080, body);
                } else {
                  release.api.delete(Api.path("timed", "a")).expect(204);
                }
              });
      times.add(
          write.plus(
              lastingly(
                  () ->
                      gateways.forEach(
                          address ->
                              Load.once("http://" + address + ":8000/timed/").expect(status)))));
      // The kubelet syncs a pod at most once a second, so back-to-back changes would measure that.
      throughout(
          ofMillis(Scale.of(0, 1200)),
          () -> Load.once(release.gateway + "/policy-service/").expect(200));
    }
    figure("change to both gateway pods", times);
  }

  @Test
  void theGatewaysValuesApplyAndItsRequestsAreLoggedAndCounted() {
    Cluster.assumeOnTheNode();
    Path pair = Certificates.make("shop");
    cluster.kubectl(
        "create",
        "secret",
        "tls",
        "shop-tls",
        "--cert=" + pair.resolve("tls.crt"),
        "--key=" + pair.resolve("tls.key"));
    // The change makes the kubelet refresh the gateways' mounts.
    release.registerDemoPodAs("counted");
    release.api.settle();
    Map.Entry<String, String> gateway = cluster.pods("gateway").entrySet().iterator().next();
    String url = "http://" + gateway.getValue() + ":8000";

    Load.once(url + "/mark").expect(418);
    Load.once(url + "/counted/").expect(200);

    eventually(
        () ->
            assertThat(cluster.kubectl("logs", gateway.getKey()))
                .contains("\"service\":\"counted\",\"version\":\"\",\"instance\":\"a\""));
    assertThat(cluster.kubectl("logs", gateway.getKey()))
        .as("the scripts call only programs that the image has")
        .doesNotContain(": not found");
    eventually(
        () ->
            assertThat(
                    Load.once("http://" + release.leaderAddress() + ":8762/actuator/prometheus")
                        .body())
                .contains("rollcall_gateway_requests_total{code=\"200\",service=\"counted\""));
    eventually(
        () ->
            assertThat(
                    Shell.run(
                        "openssl",
                        "s_client",
                        "-connect",
                        gateway.getValue() + ":8443",
                        "-servername",
                        "shop.test"))
                .containsPattern("subject=CN ?= ?shop"));
    cluster.kubectl("delete", "secret", "shop-tls");
  }

  @Test
  void aPodConnectsByANameThatCoreDnsForwards() {
    String node = Cluster.assumeOnTheNode();
    for (String transport : List.of("+notcp", "+tcp")) {
      eventually(
          () ->
              assertThat(
                      Shell.run(
                              Project.program("dig"),
                              "@"
                                  + cluster
                                      .get("service/" + NAME + "-dns")
                                      .at("/spec/clusterIP")
                                      .asString(),
                              transport,
                              "+short",
                              "policy-service.service.rollcall.internal")
                          .lines())
                  .hasSize(3));
    }
    String block =
        Project.find("(?s)(rollcall.internal:53 \\{.*?})", "docs/dns.md").findFirst().orElseThrow();
    Path corefile =
        Project.write(
            Project.folder("coredns").resolve("Corefile"),
            block
                .replace("{", "{\nbind " + node)
                .replace(
                    "10.96.0.53",
                    cluster.get("service/" + NAME + "-dns").at("/spec/clusterIP").asString()));
    try (Child coreDns =
        new Child(
            "coredns",
            Map.of(),
            List.of(Project.program("coredns"), "-conf", corefile.toString()))) {
      eventually(() -> assertThat(coreDns.log()).contains("CoreDNS-"));
      cluster.apply(
"""
{apiVersion: v1, kind: Pod, metadata: {name: by-name}, spec: {
  dnsPolicy: None, dnsConfig: {nameservers: [%s]}, restartPolicy: Never,
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
  containers: [{name: wget, image: "%s",
    command: [wget, -qO-, "http://policy-service.service.rollcall.internal:8080/"],
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}
"""
              .formatted(
                  node,
                  cluster.get("deployment/" + NAME + "-gateway").findValue("image").asString()));

      eventually(
          () ->
              assertThat(cluster.kubectl("logs", "by-name"))
                  .contains("\"instance\":\"" + NAME + "-demo-"));
    } finally {
      cluster.tryKubectl("delete", "pod", "by-name");
    }
  }

  @Test
  void anEditedOrDeletedConfigMapIsRepaired() {
    cluster.kubectl(
        "patch",
        "configmap",
        NAME + "-upstreams",
        "-p",
        "{\"data\": {\"rollcall.conf\": \"nonsense\"}}");
    eventually(() -> assertThat(release.file()).contains(".service.policy-service"));

    cluster.kubectl("delete", "configmap", NAME + "-upstreams");
    eventually(() -> assertThat(release.file()).contains(".service.policy-service"));
    release.api.settle();
  }

  @Test
  void aFileOverAMebibyteIsGzipped() {
    String padding = "/" + "p".repeat(190);
    for (int part = 0; part < 4; part++) {
      cluster.apply(
          route(
              "many-" + part,
              "{service: policy-service, paths: [/own"
                  + part
                  + ", "
                  + numbered(padding + part + "-", 480)
                  + "]}"));
    }
    try {
      cluster.kubectl(
          "wait", "--for=condition=Programmed", "serviceroutes", "--all", "--timeout=60s");

      assertThat(cluster.get("configmap/" + NAME + "-upstreams").path("binaryData").propertyNames())
          .containsExactly("rollcall.conf.gz");
      Load.once(release.gateway + "/own3").expect(200);
    } finally {
      cluster.kubectl("delete", "serviceroutes", "--all");
    }
    eventually(() -> Load.once(release.gateway + "/own3").expect(404));
  }

  @Test
  void programmedMeansThatTrafficFollowsAndABadRouteSaysWhy() {
    release.registerDemoPodAs("client-service");
    cluster.kubectl("apply", "-f", ShopRoutes.FILE.toString());
    cluster.kubectl(
        "wait", "--for=condition=Programmed", "serviceroutes", "--all", "--timeout=60s");
    ShopRoutes.assertServedAt(release.gateway);
    assertThat(cluster.kubectl("get", "serviceroutes"))
        .containsPattern("clients +client-service +True +True +1 +1");

    cluster.apply(
        route("a-latecomer", "{service: other, paths: [/auth]}")
            + route("sms", "{service: sms-router-service, paths: ['/api/*']}"));
    eventually(
        () ->
            assertThat(
                    cluster
                        .get("serviceroute/a-latecomer")
                        .at("/status/conditions/0/message")
                        .asString())
                .isEqualTo("The older route clients has /auth/**"));
    eventually(
        () ->
            assertThat(cluster.get("serviceroute/sms").path("status").toString())
                .contains("\"observedGeneration\":2", "\"reason\":\"Invalid\"", "stays in force"));
    release.api.settle();
    ShopRoutes.assertServedAt(release.gateway);
    cluster.kubectl("delete", "serviceroutes", "--all");
  }

  @Test
  void aPodReachesAnInstanceOutsideTheClusterByItsName() {
    String host = Cluster.assumeOnTheNode();
    try (Backend outside = new Backend("on-a-vm", host)) {
      JsonNode foreign = cluster.get("service/" + NAME + "-controller");
      List.of("billing", "not_a_label", NAME + "-controller")
          .forEach(name -> release.api.register(name, outside, "'host': '" + host + "'"));

      for (String name :
          List.of("billing", "billing." + cluster.namespace + ".svc.cluster.local")) {
        eventually(
            () ->
                assertThat(
                        cluster.kubectl(
                            "exec",
                            "deployment/" + NAME + "-demo",
                            "--",
                            // Debian's BusyBox crashes on wget's own -T.
                            "timeout",
                            "3",
                            "wget",
                            "-qO-",
                            "http://" + name + "/x"))
                    .contains("\"instance\":\"on-a-vm\",\"path\":\"/x\""));
      }
      eventually(
          () ->
              assertThat(cluster.kubectl("get", "events"))
                  .contains("Cannot export not_a_label", "Cannot export " + NAME + "-controller"));

      List.of("billing", "not_a_label", NAME + "-controller")
          .forEach(name -> release.api.delete(Api.path(name, outside.id())));
      eventually(() -> assertThat(cluster.kubectl("get", "services")).doesNotContain("billing"));
      assertThat(cluster.get("service/" + NAME + "-controller")).isEqualTo(foreign);
    }
  }

  @Test
  void anUpgradeThatRestartsEveryPartFailsNoRequestAndKeepsTheToken() {
    Set<String> before =
        Stream.of("registry", "controller", "gateway")
            .flatMap(part -> cluster.pods(part).keySet().stream())
            .collect(toSet());
    try (Load load = new Load(release.gateway + "/policy-service/")) {
      release.helm(
          "upgrade",
          "--set",
          VALUES,
          "--set",
          "registry.resources.requests.cpu=90m,controller.resources.requests.cpu=90m,gateway.resources.requests.cpu=90m");
      eventually(() -> assertThat(cluster.kubectl("get", "pods")).doesNotContain(before));
      load.assertNoFailure();
    }
    assertThat(cluster.secret(NAME + "-tokens", "admin")).isEqualTo(release.token);
    assertThat(cluster.helm("get", "manifest", "prod"))
        .doesNotContain(cluster.get("secret/" + NAME + "-tokens").at("/data/admin").asString());
    eventually(release.api::settle);
  }

  @Test
  void losingEachEtcdMemberInTurnFailsNoRequest() {
    try (Load load = new Load(release.gateway + "/policy-service/")) {
      for (int member = 0; member < Scale.of(1, 3); member++) {
        cluster.kubectl("delete", "pod", NAME + "-etcd-" + member, "--grace-period=1");
        eventually(release.api::settle);
        cluster.kubectl("rollout", "status", "statefulset/" + NAME + "-etcd", "--timeout=2m");
      }
      load.assertNoFailure();
    }
    assertThat(release.api.ids("policy-service")).hasSize(3);
  }

  @Test
  @Tag("long")
  void aPausedLeaderIsReplacedAndCannotTakeRoutesBackWhenItResumes() {
    Cluster.assumeOnTheNode();
    String leader = release.leader();
    long process = Release.processOf(leader);
    Shell.run("sh", "-c", "kill -STOP " + process);
    try {
      figure(
          "silent leader to its successor",
          eventually(() -> assertThat(release.leader()).isNotEqualTo(leader)));
      release.registerDemoPodAs("newer");
      eventually(() -> Load.once(release.gateway + "/newer/").expect(200));
    } finally {
      Shell.run("sh", "-c", "kill -CONT " + process);
    }
    // Until it learns of its loss, the old leader may publish the same routes with its own address
    // for the request counts.
    String routes = routesInFile();
    throughout(
        ofSeconds(4),
        () -> assertThat(routesInFile()).contains(".service.newer").isEqualTo(routes));
    eventually(
        () ->
            assertThat(release.file()).contains("syslog:server=" + release.leaderAddress() + ":"));
  }

  @Test
  @Tag("long")
  void rollingTheDemoFailsNoRequestThroughNginxOrSpringsLoadBalancer() {
    Cluster.assumeOnTheNode();
    try (Server caller =
        Server.start(
            "examples/quote-service",
            "--rollcall.url=" + release.api.url(),
            "--rollcall.token=" + release.token,
            "--rollcall.instance.register=false")) {
      eventually(() -> caller.api().get("/").expect(200));
      try (Load nginx = new Load(release.gateway + "/policy-service/");
          Load balanced = new Load(caller.url())) {
        for (int round = 0; round < Scale.of(1, 3); round++) {
          Set<String> old = cluster.pods("demo").keySet();
          cluster.kubectl("rollout", "restart", "deployment/" + NAME + "-demo");
          cluster.kubectl("rollout", "status", "deployment/" + NAME + "-demo", "--timeout=3m");
          eventually(() -> assertThat(cluster.kubectl("get", "pods")).doesNotContain(old));
        }
        nginx.assertNoFailure();
        balanced.assertNoFailure();
      }
    }
  }

  @Test
  @Order(Integer.MAX_VALUE - 1)
  void withNoGatewayPodADrainIsNotConfirmedAndSaysWhy() {
    cluster.kubectl("scale", "deployment/" + NAME + "-gateway", "--replicas=0");

    eventually(
        () ->
            assertThat(
                    release
                        .api
                        .delete(Api.path("nothing", "nobody") + "?wait=1s")
                        .expect(202)
                        .body())
                .contains("No running gateway pod has the labels"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void uninstallingLeavesOnlyEtcdsVolumeClaims() {
    cluster.helm("uninstall", "prod", "--wait");

    eventually(
        () ->
            assertThat(
                    cluster
                        .kubectl(
                            "get",
                            "-o",
                            "name",
                            "all,configmaps,secrets,leases,roles,rolebindings,serviceaccounts,pdb,networkpolicies,pvc")
                        .lines())
                .filteredOn(
                    name ->
                        !name.equals("configmap/kube-root-ca.crt")
                            && !name.equals("serviceaccount/default"))
                .hasSize(3)
                .allMatch(name -> name.startsWith("persistentvolumeclaim/")));
  }

  @Test
  void aPodWithoutTheCertificateCannotReachEtcd() {
    Cluster.assumeOnTheNode();
    try (Stranger stranger = new Stranger(cluster)) {
      assertThat(stranger.waysIntoEtcd()).isEmpty();
    }
  }

  @Test
  void neitherEtcdNorTheApiServerCanBeRegisteredByAnyOfItsAddresses() {
    String member = cluster.pods("etcd").get(NAME + "-etcd-1");
    JsonNode apiServer =
        Http.JSON.readTree(cluster.kubectl("get", "--raw", "/api")).findValue("serverAddress");
    Map<String, String> places =
        Map.of(
            NAME + "-etcd:2379",
            "etcd",
            member + ":2379",
            "etcd",
            member + ":2380",
            "etcd",
            "kubernetes.default.svc:443",
            "API server",
            apiServer.asString(),
            "API server");

    places.forEach(
        (place, server) ->
            eventually(
                () ->
                    assertThat(
                            release
                                .api
                                .put(
                                    Api.path("pay", "a"),
                                    "{\"host\": \"" + place.replace(":", "\", \"port\": ") + "}")
                                .expect(400)
                                .body())
                        .contains(server)));
    release.api.delete(Api.path("pay", "a"));
  }

  @Test
  void aMisspeltAccessCheckStallsTheRolloutAndTheOldGatewaysGoOn() {
    Set<String> old = cluster.pods("gateway").keySet();
    try (Load load = new Load(release.gateway + "/policy-service/")) {
      Shell.Result upgrade =
          cluster.tryHelm(
              "upgrade",
              "prod",
              "helm/rollcall",
              "--reuse-values",
              "--wait",
              "--timeout=10s",
              "--set",
              "gateway.extra.server.mark=auth_requets check;");

      assertThat(upgrade.exitCode()).isNotZero();
      Map<String, String> added =
          Maps.filterKeys(cluster.pods("gateway"), pod -> !old.contains(pod));
      assertThat(added).hasSize(1);
      added.forEach(
          (pod, address) -> {
            eventually(
                () -> assertThat(cluster.kubectl("logs", pod)).contains("no caller is served"));
            if (System.getenv("ROLLCALL_TEST_HOST_ADDRESS") != null) {
              eventually(
                  () -> Load.once("http://" + address + ":8000/policy-service/").expect(503));
            }
          });
      release.registerDemoPodAs("meanwhile");
      release.api.settle();
      Load.once(release.gateway + "/mark").expect(418);
      load.assertNoFailure();
    } finally {
      cluster.helm("rollback", "prod", "--wait");
    }
    release.awaitRollouts();
    assertThat(cluster.pods("gateway").keySet()).isEqualTo(old);
  }

  @Test
  void aMemberThatHasLostItsVolumeIsRepairedAsTheManualSays() {
    String member = NAME + "-etcd-2";
    String epoch =
        cluster.kubectl("exec", member, "-c", "etcd", "--", "etcdctl", "get", "/rollcall/v1/epoch");
    try (Load load = new Load(release.gateway + "/policy-service/")) {
      cluster.kubectl("delete", "pvc", "data-" + member, "--wait=false");
      cluster.kubectl("delete", "pod", member, "--grace-period=1");
      eventually(
          () -> assertThat(cluster.kubectl("logs", member)).contains("already been bootstrapped"));

      release.follow("docs/operations.md", "A member that has lost its volume");

      release.awaitRollouts();
      load.assertNoFailure();
    }
    assertThat(
            cluster.kubectl(
                "exec",
                member,
                "-c",
                "etcd",
                "--",
                "etcdctl",
                "get",
                "--consistency=s",
                "/rollcall/v1/epoch"))
        .isEqualTo(epoch);
  }

  /** Sorted, since each generation lists the servers from another start. */
  private static String routesInFile() {
    return release
        .file()
        .replaceAll("rollcall_generation \\{ default \\d+|syslog:server=\\S+", "")
        .lines()
        .sorted()
        .collect(joining("\n"));
  }

  private static String numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(number -> prefix + number).collect(joining(", "));
  }
}
