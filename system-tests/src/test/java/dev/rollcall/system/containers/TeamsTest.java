package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Resources.route;
import static dev.rollcall.system.rig.Resources.staticService;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Relay;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Steady;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Pods, static instances, routes and tokens in teams' namespaces. Later tests use the pods of the
 * first.
 */
@Tag("containers")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TeamsTest {
  private static final String EXAMPLE = "examples/vms-to-pods/";
  private static final String CONTROLLER = "deployment/" + Release.NAME + "-controller";

  private static String node;
  private static String[] values;
  private static Cluster teamA;
  private static Cluster teamB;
  private static Cluster stranger;
  private static Api api;
  @AutoClose private static Relay apiServer;
  @AutoClose private static Backend vm;
  @AutoClose private static Release release;

  @BeforeAll
  static void install() {
    node = Cluster.assumeOnTheNode();
    teamA = new Cluster("team-a");
    teamB = new Cluster("team-b");
    stranger = new Cluster("stranger");
    vm = new Backend("vm", node);
    apiServer =
        new Relay(
            node, teamA.kubectl("config", "view", "-o", "jsonpath={.clusters[0].cluster.server}"));
    String yaml =
        """
        teams:
          %s: {services: [web, "web-*"], paths: [/api/web]}
          %s: {services: [shop], hosts: [shop.test, idle.test], auth: [sso]}
        registry: {replicas: 1}
        controller: {replicas: 1, env: [{name: KUBERNETES_MASTER, value: "%s"},
          {name: ROLLCALL_KUBERNETES_RELIST_INTERVAL, value: 15s}]}
        """
            .formatted(teamA.namespace, teamB.namespace, apiServer.url().replace("http", "https"));
    Path file = Project.write(Project.folder("values").resolve("values.yaml"), yaml);
    values = new String[] {"--set", "demo.enabled=false", "-f", file.toString()};
    release = new Release(values);
    api = release.api;
  }

  @AfterAll
  static void removeTeams() {
    Stream.of(teamA, teamB, stranger).filter(Objects::nonNull).forEach(Cluster::delete);
  }

  @Test
  @Order(1)
  void theGuideMovesAServiceFromMachinesToPodsUnderTraffic() {
    teamA.apply(
        Project.read(Project.ROOT.resolve(EXAMPLE + "1-vms.yaml"))
            .replaceAll("192[.\\d]+", node)
            .replace("8080", String.valueOf(vm.port())));
    teamA.kubectl("wait", "--for=condition=Programmed", "staticservice/web", "--timeout=90s");
    eventually(
        () ->
            assertThat(teamA.kubectl("get", "staticservices"))
                .containsPattern("web +.*True +True +2 +2"));
    api.settle();
    try (Load load = new Load(release.gateway + "/web/")) {
      teamA.kubectl("apply", "-f", EXAMPLE + "2-split.yaml");
      teamA.kubectl("wait", "--for=condition=Programmed", "serviceroute/web", "--timeout=90s");
      teamA.kubectl("apply", "-f", EXAMPLE + "3-pods.yaml");
      teamA.kubectl("rollout", "status", "deployment/web", "--timeout=3m");
      assertThat(servedBy("/web/")).containsOnly("vm");
      assertThat(servedBy("/web/", "X-Try", "pod")).isEqualTo(webPods()).hasSize(2);

      teamA.kubectl(
          "patch",
          "serviceroute",
          "web",
          "--type",
          "merge",
          "-p",
          "{\"spec\": {\"split\": [{\"version\": \"vm\", \"percent\": 0}, {\"version\": \"pod\","
              + " \"percent\": 100}]}}");
      eventually(() -> assertThat(servedBy("/web/")).isEqualTo(webPods()));
      teamA.kubectl("delete", "staticservice/web", "serviceroute/web");
      eventually(
          () ->
              assertThat(api.ids("web"))
                  .hasSize(2)
                  .allMatch(id -> id.startsWith(teamA.namespace + ".web-")));
      api.settle();
      load.assertNoFailure();
    }
  }

  @Test
  @Order(2)
  void rolloutsFailNoRequest() {
    try (Load load = new Load(release.gateway + "/web/");
        PodTimes times = new PodTimes(teamA, release.gateway + "/web/")) {
      for (int round = 0; round < Scale.of(1, 5); round++) {
        Set<String> old = webPods();
        teamA.kubectl("rollout", "restart", "deployment/web");
        teamA.kubectl("rollout", "status", "deployment/web", "--timeout=3m");
        eventually(() -> assertThat(teamA.kubectl("get", "pods")).doesNotContain(old));
      }
      load.assertNoFailure();
      times.print();
    }
  }

  @Test
  @Order(2)
  void aCanaryStallsABadRolloutAndLetsAnUndoAndAGoodOneThrough() {
    String config = teamA.get("configmap/web").at("/data/nginx.conf").asString();
    String bad = config.replace("return 200", "if ($http_x_request_id) { return 500; } return 200");
    teamA.kubectl(
        "patch",
        "configmap/web",
        "-p",
        Http.JSON.writeValueAsString(Map.of("data", Map.of("bad.conf", bad))));
    teamA.apply(
        route(
            "tried", "{service: web, canary: {interval: 2s, minRequests: 10, maxSlowdown: 2.5}}"));
    eventually(() -> assertThat(accepted(teamA, "serviceroute/tried")).contains("is stable"));
    Set<String> old = webPods();
    try (Steady load = new Steady(100, release.gateway + "/web/")) {
      teamA.kubectl(
          "patch",
          "deployment/web",
          "--type=json",
          "-p",
          "[{op: replace, path: /spec/template/spec/containers/0/command/4, value:"
              + " /etc/web/bad.conf}]");
      eventually(
          () ->
              assertThat(teamA.kubectl("describe", "pods"))
                  .contains("CanaryFailed", "failed its trial"));
      api.settle();
      throughout(
          ofSeconds(3),
          () ->
              assertThat(teamA.get("deployment/web").at("/status/updatedReplicas").asInt())
                  .isOne());
      assertThat(servedBy("/web/")).isEqualTo(old);
      assertThat(teamA.kubectl("describe", "serviceroute/tried")).contains("CanaryFailed");
      int failures = load.failures();
      System.out.println("FIGURE requests that a bad rollout failed: " + failures);

      teamA.kubectl("rollout", "undo", "deployment/web");
      teamA.kubectl("rollout", "status", "deployment/web", "--timeout=3m");
      teamA.kubectl("set", "env", "deployment/web", "RELEASE=good");
      teamA.kubectl("rollout", "status", "deployment/web", "--timeout=3m");
      eventually(() -> assertThat(teamA.kubectl("get", "pods")).doesNotContain(old));

      assertThat(api.canary("web").path("reason").asString()).contains("passed its trial");
      assertThat(load.failures()).isEqualTo(failures);
    } finally {
      teamA.kubectl("delete", "serviceroute/tried");
    }
    eventually(() -> api.get("/v1/services/web/canary").expect(404));
  }

  @Test
  @Order(3)
  void whatClaimsAnotherTeamsServiceHostOrPathIsRefusedAndSaysWhy() {
    teamB.apply(
        route("service", "{service: web}")
            + route("path", "{service: shop, paths: [/api/web]}")
            + staticService("web-db", entry("db")));
    teamA.apply(route("host", "{service: web, hosts: [shop.test], maxBodySize: 5368709120}"));
    stranger.apply(route("lost", "{service: web}") + staticService("lost", entry("a")));
    new FakePods(teamB).add("thief", "web", node);

    Map.of(
            "serviceroute/service",
            "service web",
            "serviceroute/path",
            "path /api/web",
            "staticservice/web-db",
            "service web-db")
        .forEach(
            (object, claim) ->
                eventually(
                    () ->
                        assertThat(accepted(teamB, object)).contains("may not use the " + claim)));
    eventually(
        () ->
            assertThat(accepted(teamA, "serviceroute/host"))
                .contains("may not use the host shop.test"));
    eventually(
        () ->
            assertThat(teamB.kubectl("describe", "pod", "thief"))
                .contains("may not use the service web"));
    assertThat(
            List.of(
                accepted(stranger, "serviceroute/lost"), accepted(stranger, "staticservice/lost")))
        .allMatch(message -> message.startsWith("No controller watches"));
    assertThat(signedIn(teamB).delete(Api.path("web", "any")).expect(403).body())
        .contains("may not use the service web");
    assertThat(signedIn(stranger).get("/v1/services").expect(403).body())
        .contains("not in the operator's list");
    assertThat(api.ids("web")).hasSize(2);
    assertThat(api.ids("web-db")).isEmpty();
  }

  @Test
  @Order(4)
  void aTeamIsAddedAndRemovedByAnUpgradeThatRestartsNoPod() {
    Supplier<String> containers =
        () ->
            release.cluster.kubectl(
                "get", "pods", "-o", "jsonpath={..containerStatuses..containerID}");
    String before = containers.get();
    stranger.apply(
        route("joined", "{service: guest, paths: [/visit], auth: {service: guest, path: /}}"));
    new FakePods(stranger).add("guest", "guest", node);
    Api token = signedIn(stranger);
    String team =
        "teams.%1$s.services={guest},teams.%1$s.paths={/visit}".formatted(stranger.namespace);

    release.helm("upgrade", ObjectArrays.concat(values, "--set=" + team));
    figure("a new team's pod is listed", eventually(() -> assertThat(api.ids("guest")).hasSize(1)));
    eventually(() -> token.get("/v1/services").expect(200));
    eventually(() -> assertThat(release.file()).contains("/visit"));
    token.register("guest", vm, "'host': '" + node + "'");
    api.settle();

    release.helm("upgrade", values);
    figure(
        "a removed team's pod has left",
        eventually(() -> assertThat(api.ids("guest")).containsExactly("vm")));
    eventually(() -> token.get("/v1/services").expect(403));
    eventually(() -> assertThat(release.file()).doesNotContain("/visit"));
    api.settle();
    assertThat(Load.once(release.gateway + "/guest/").expect(503).body()).contains("invalid-auth");
    api.delete(Api.path("guest", "vm")).expect(204);
    eventually(() -> Load.once(release.gateway + "/guest/").expect(404));
    assertThat(api.ids("web")).hasSize(2);
    assertThat(containers.get()).isNotBlank().isEqualTo(before);
  }

  @Test
  @Order(4)
  void twoTeamsRoutesOfOneNameStayApart() {
    teamA.apply(route("main", "{service: web, paths: [/api/web], balance: LeastConnections}"));
    teamB.apply(
        route("main", "{service: shop, hosts: [shop.test], balance: LeastConnections}")
            + staticService("shop", entry("a")));
    List.of(teamA, teamB)
        .forEach(
            team ->
                team.kubectl(
                    "wait", "--for=condition=Programmed", "serviceroute/main", "--timeout=90s"));
    teamB.kubectl("wait", "--for=condition=Programmed", "staticservice/shop", "--timeout=90s");

    assertThat(servedBy("/api/web")).isEqualTo(webPods());
    assertThat(servedBy("/api/web", "Host", "shop.test")).containsOnly("vm");
    assertThat(servedBy("/api/web", "Host", "shop.localhost")).containsOnly("vm");
    Load.once(release.gateway + "/api/web", "Host", "idle.test").expect(404);
  }

  @Test
  @Order(5)
  void aTeamSetsItsOwnPolicyAndAsksOnlyALoginServiceThatItMayAndItsAuthNeverLapses() {
    String spec =
        """
        {service: shop, auth: {service: %s, path: /, responseHeaders: [X-User]}, balance: Cookie, slowStart: 1,
         retry: {tries: 2, statuses: [503], onTimeout: true}, rateLimit: {perSecond: 100, header: Key},
         cors: {origins: ['*']}, ejection: false}\
        """;
    Supplier<Http.Reply> call =
        () -> new Http(release.gateway).get("/shop/", "Origin", "https://a.test");
    teamB.apply(
        route("guard", spec.formatted("web")) + route("vandal", "{service: web, auth: {}}"));
    eventually(() -> assertThat(call.get().expect(503).body()).contains("invalid-auth"));
    eventually(
        () ->
            assertThat(accepted(teamB, "serviceroute/guard"))
                .contains("may not use the service web for auth"));
    Load.once(release.gateway + "/web/").expect(200);

    teamB.apply(route("guard", spec.formatted("sso")));
    eventually(() -> assertThat(call.get().expect(503).body()).contains("no-login"));
    api.register("sso", vm, "'host': '" + node + "'");
    eventually(
        () ->
            assertThat(call.get().expect(200).headers().map())
                .containsKeys("Set-Cookie", "Access-Control-Allow-Origin"));
    assertThat(api.traffic("shop").toString())
        .contains("at most 2 tries", "100 a second", "slow start", "ejects no");

    String binding =
        "rolebinding/"
            + teamB.kubectl("get", "rolebindings", "-o", "jsonpath={.items[0].metadata.name}");
    String role = teamB.get(binding).path("subjects").toString();
    teamB.kubectl("patch", binding, "--type=merge", "-p", "{\"subjects\": []}");
    try {
      eventually(() -> assertThat(call.get().expect(503).body()).contains("invalid-auth"));
    } finally {
      teamB.kubectl("patch", binding, "--type=merge", "-p", "{\"subjects\": " + role + "}");
    }
    teamB.kubectl("delete", "serviceroute/guard", "serviceroute/vandal");
    eventually(() -> assertThat(call.get().expect(200).header("Set-Cookie")).isNull());
  }

  @Test
  @Order(5)
  void aPodAProcessAndAStaticEntryAreOneServiceAndAWrongAnnotationChangesNothing() {
    try (Backend process = new Backend("process", node)) {
      String pod = webPods().iterator().next();
      teamA.kubectl("annotate", "pod", pod, "rollcall.dev/weight=heavy");
      teamA.apply(staticService("web", entry("static")));
      signedIn(teamA).register("web", process, "'host': '" + node + "'");

      eventually(
          () ->
              assertThat(teamA.kubectl("describe", "pod", pod))
                  .contains("rollcall.dev/weight must be a whole number"));
      eventually(() -> assertThat(servedBy("/web/")).hasSize(4).contains("vm", "process", pod));
      assertThat(
              api.get("/eureka/apps/WEB", "Accept", "application/json")
                  .json()
                  .findValuesAsString("instanceId"))
          .hasSize(4)
          .contains("static", "process", teamA.namespace + "." + pod);
      assertThat(api.delete(Api.path("web", teamA.namespace + "." + pod)).expect(409).body())
          .contains("Pod " + teamA.namespace + "/" + pod);
      signedIn(teamA).delete(Api.path("web", "process") + "?wait=50s").expect(200);
    }
  }

  @Test
  @Order(6)
  @Tag("long")
  void noOutageRemovesAnInstanceOrMakesAPodUnreadyAndPodsDeletedMeanwhileLeave() {
    Cluster own = release.cluster;
    FakePods doomed = new FakePods(teamA);
    List.of("one", "two").forEach(name -> doomed.add(name, "web-doomed", node));
    eventually(() -> assertThat(api.ids("web-doomed")).hasSize(2));
    List<String> listed = api.ids("web");
    String conditions =
        teamA.kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={..conditions}");
    try (Load load = new Load(release.gateway + "/web/")) {
      own.kubectl("scale", CONTROLLER, "--replicas=0");
      eventually(() -> assertThat(own.kubectl("get", "pods")).doesNotContain("controller"));
      teamA.kubectl("delete", "pod", "one");
      throughout(ofSeconds(Scale.of(1, 120)), () -> assertThat(api.ids("web")).isEqualTo(listed));
      own.kubectl("scale", CONTROLLER, "--replicas=1");
      awaitWhileListed(listed, () -> assertThat(api.ids("web-doomed")).hasSize(1));

      Api team = signedIn(teamA);
      apiServer.cut();
      teamA.kubectl("delete", "pod", "two");
      awaitWhileListed(
          listed,
          () -> assertThat(team.get("/v1/gateways").body()).contains("No controller leads"));
      apiServer.mend();
      awaitWhileListed(listed, () -> assertThat(api.ids("web-doomed")).isEmpty());

      String epoch = epoch();
      own.kubectl("delete", "pvc", "--all", "--wait=false");
      own.kubectl("delete", "pod", Release.NAME + "-etcd-0", "--grace-period=1");
      awaitWhileListed(listed, () -> assertThat(epoch()).isNotEqualTo(epoch));
      awaitWhileListed(listed, () -> assertThat(api.isStale()).isFalse());
      api.settle();
      load.assertNoFailure();
    }
    assertThat(api.kept("web")).isEmpty();
    assertThat(teamA.kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={..conditions}"))
        .isEqualTo(conditions);
  }

  @Test
  @Order(5)
  void connectionsToTheApiServerThatGoSilentAreReplaced() {
    new FakePods(teamA).add("unseen", "web-unseen", node);
    eventually(() -> assertThat(api.ids("web-unseen")).hasSize(1));

    apiServer.silenceOpenConnections();
    teamA.kubectl("delete", "pod", "unseen");

    figure(
        "silent connections to a confirmed change",
        timed(
            () -> {
              api.register("after-silence", vm, "'host': '" + node + "'");
              api.settle();
            }));
    figure(
        "and then to a deleted pod's removal",
        eventually(() -> assertThat(api.ids("web-unseen")).isEmpty()));
  }

  @Test
  @Order(7)
  @Tag("long")
  void manyPodsFitTheMemoryLimitAndCauseNoWritesAlsoWithoutTheStaticServiceDefinition() {
    int count = Scale.of(300, 5000);
    FakePods pods = new FakePods(teamA);
    IntStream.range(0, count)
        .parallel()
        .forEach(
            number ->
                pods.add(
                    "many-" + number,
                    "web-" + number % 100,
                    "10.98." + number / 250 + "." + (1 + number % 250)));
    eventually(
        () ->
            IntStream.range(0, 100)
                .forEach(service -> assertThat(api.ids("web-" + service)).hasSize(count / 100)));
    teamA.kubectl("delete", "crd", "staticservices.rollcall.dev");
    try {
      eventually(
          () ->
              assertThat(List.of(api.ids("shop").size(), api.ids("web").size()))
                  .containsExactly(0, 2));
      String revision = api.lookup("web").path("revision").asString();

      release.cluster.kubectl("delete", "pod", release.leader());
      eventually(
          () -> assertThat(release.cluster.pods("controller")).containsKey(release.leader()));
      String leader = release.leader();
      throughout(
          ofSeconds(Scale.of(8, 60)),
          () -> assertThat(api.lookup("web").path("revision").asString()).isEqualTo(revision));

      pods.add("last", "web-last", node);
      eventually(() -> assertThat(api.ids("web-last")).hasSize(1));
      assertThat(
              release
                  .cluster
                  .get("pod/" + leader)
                  .at("/status/containerStatuses/0/restartCount")
                  .asInt())
          .isZero();
      System.out.printf(
          "FIGURE the controller with %d pods: %s%n",
          count,
          Project.find("(VmHWM.*)", "/proc/" + Release.processOf(leader) + "/status").toList());
    } finally {
      teamA.kubectl("apply", "-f", "helm/rollcall/crds");
    }
  }

  private static void awaitWhileListed(List<String> listed, ThrowingRunnable assertion) {
    Set<List<String>> seen = new HashSet<>();
    eventually(
        () -> {
          seen.add(api.ids("web"));
          assertion.run();
        });
    assertThat(seen).containsOnly(listed);
  }

  private static String epoch() {
    return api.lookup("web").path("revision").asString().replaceFirst("-.*", "");
  }

  private static String entry(String id) {
    return "{id: " + id + ", host: " + node + ", port: " + vm.port() + "}";
  }

  private static String accepted(Cluster namespace, String object) {
    return namespace.get(object).at("/status/conditions/0/message").asString();
  }

  private static Api signedIn(Cluster namespace) {
    return new Api(
        api.url(),
        "Authorization",
        "Bearer " + namespace.kubectl("create", "token", "default", "--audience=rollcall").strip());
  }

  private static Set<String> webPods() {
    return Set.of(
        teamA
            .kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={.items[*].metadata.name}")
            .split(" ", -1));
  }

  private static Set<String> servedBy(String path, String... headers) {
    return IntStream.range(0, 30)
        .mapToObj(
            each ->
                Load.once(release.gateway + path, headers)
                    .expect(200)
                    .json()
                    .path("instance")
                    .asString())
        .collect(toSet());
  }
}
