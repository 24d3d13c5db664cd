package dev.rollcall.system.upgrade;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Lookups;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import dev.rollcall.system.rig.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Fills an install of the last release, and replaces its parts with today's, one at a time and
 * under traffic. The order has each new part meet the old version of each other part.
 */
class UpgradeTest {

  private static final String CHECK =
      "'healthCheck': {'path': '/ready', 'intervalSeconds': 1, 'threshold': 9}";
  private static final List<String> STORED = List.of("plain", "full", "overridden", "eureka");

  private final Path released = Released.root();
  private final Path upstreams = Project.folder("upstreams");
  private final Path routes = Project.folder("routes");
  private final List<AutoCloseable> started = new ArrayList<>();
  private final Etcd etcd = own(new Etcd());
  private final Backend backend = own(new Backend("a"));
  private final List<Gateway> gateways =
      Stream.generate(() -> own(new Gateway(released, upstreams, Map.of()))).limit(2).toList();
  private final List<Server> registries = new ArrayList<>();
  private final Map<Gateway, List<Load>> loads = new HashMap<>();
  private Server controller;

  private List<JsonNode> records;
  private List<String> births;
  private JsonNode nativeView;
  private JsonNode eurekaView;
  private String savedRoutes;

  @AfterEach
  void stopEverything() throws Exception {
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  @Test
  void noRequestAndNoStoredFieldIsLost() {
    installAndFillTheRelease();
    Set<String> registryMetrics = metrics(registries.get(0));
    Set<String> controllerMetrics = metrics(controller);

    List<Runnable> steps =
        List.of(
            () -> replaceRegistry(0),
            () -> replaceGateway(gateways.get(0)),
            this::confirmMaintenanceOnlyWithTheNewController,
            this::deleteAKeptInstanceAtTheOldReplica,
            () -> replaceGateway(gateways.get(1)),
            () -> replaceRegistry(1));
    for (Runnable step : steps) {
      step.run();
      assertChangesFlowThroughBothReplicas();
      assertNothingWasLost();
    }

    assertThat(metrics(registries.get(0))).containsAll(registryMetrics);
    assertThat(metrics(controller)).containsAll(controllerMetrics);
  }

  private void installAndFillTheRelease() {
    Stream.generate(() -> registry(Released.module("registry-api"), Project.freePort()))
        .limit(2)
        .forEach(registries::add);
    controller = controller(Released.module("nginx-controller"));
    // An application built on the release's starter, which is never upgraded.
    own(
        Server.start(
            Released.module("examples/policy-service"),
            "--rollcall.url=" + registryUrls(),
            "--rollcall.instance.id=demo"));
    Api api = registries.get(0).awaitReady().api();
    registries.get(1).awaitReady();

    registerAll(api);
    api.put(Api.path("stored", "overridden") + "/override", "{\"status\": \"OUT_OF_SERVICE\"}")
        .expect(200);
    Path file =
        Project.write(
            routes.resolve("shop.yaml"),
            """
            {apiVersion: rollcall.dev/v1alpha1, kind: ServiceRoute, metadata: {name: shop},
             spec: {service: stored, paths: [/shop], stripPrefix: true, timeout: 20s, split: [{version: v2, percent: 100}]}}
            """);
    eventually(() -> gateways.get(0).fresh("/shop/").expect(200));
    eventually(() -> gateways.get(0).fresh("/policy-service/").expect(200));
    // From here on, the route exists only in what the release saved.
    Project.write(file, "broken: [");
    api.settle();

    records = records();
    births = births();
    nativeView = nativeView(api);
    eurekaView = eurekaView(api);
    savedRoutes = Project.read(upstreams.resolve(".routes.json"));
    gateways.forEach(this::startLoad);
  }

  private void registerAll(Api api) {
    api.register("stored", "plain", backend.port());
    api.register("stored", "overridden", backend.port());
    api.register(
        "stored",
        "full",
        backend.port(),
        CHECK,
        "'host': 'pay.test', 'weight': 3, 'zone': 'east', 'version': 'v2', 'metadata': {'tier':"
            + " 'göld', 'blank': ''}");
    ObjectNode instance =
        Eureka.instance("stored", "eureka", backend.port())
            .put("lastDirtyTimestamp", "5")
            .put("homePageUrl", "http://pay.test/");
    instance.putObject("leaseInfo").put("durationInSecs", 3600);
    new Eureka(api.url()).register(instance).expect(204);
  }

  /** The release writes no tombstone, and registers with no witness. */
  private void deleteAKeptInstanceAtTheOldReplica() {
    Api old = registries.get(1).api();
    Api upgraded = registries.get(0).api();
    old.register("doubted", backend);
    eventually(() -> assertThat(etcd.ctl("get", "/rollcall/v1/witnesses/doubted/a")).isNotBlank());
    etcd.edit("doubted", "a", stored -> stored.put("keptFor", "REGISTRY"));
    eventually(() -> assertThat(upgraded.kept("doubted")).containsExactly("a"));

    old.delete(Api.path("doubted", "a")).expect(204);

    eventually(() -> assertThat(upgraded.ids("doubted")).isEmpty());
    throughout(ofSeconds(2), () -> assertThat(etcd.births("doubted")).isEmpty());
    eventually(() -> assertThat(upgraded.story("service=doubted")).containsExactly("deregistered"));
  }

  private void replaceRegistry(int index) {
    Server old = registries.get(index);
    try (Lookups other = new Lookups(registries.get(1 - index).api(), "policy-service", 1)) {
      old.process().stop();
      registries.set(index, registry("registry-api", old.port()).awaitReady());
      other.assertNoGap();
    }
  }

  private void confirmMaintenanceOnlyWithTheNewController() {
    Api upgraded = registries.get(0).api();
    assertThat(upgraded.maintain("patch?wait=2s", "'zone': 'west'").expect(202).body())
        .contains("release 0.1.0");
    replaceController();
    upgraded.maintain("patch?wait=50s", "'zone': 'west'").expect(200);
  }

  private void replaceController() {
    Server old = controller;
    controller = controller("nginx-controller").awaitReady();
    old.process().stop();
    eventually(() -> assertThat(controller.metric("rollcall_controller_leader")).isOne());
  }

  /** As behind a load balancer, the traffic goes on at the other gateway meanwhile. */
  private void replaceGateway(Gateway gateway) {
    loads.get(gateway).forEach(Load::assertNoFailure);
    loads.remove(gateway).forEach(Load::close);
    gateway.restartFrom(Project.ROOT);
    eventually(() -> assertThat(gateway.generation()).isPositive());
    startLoad(gateway);
  }

  /** Each replica rewrites every record, and one drains an instance that the other registered. */
  private void assertChangesFlowThroughBothReplicas() {
    for (Server registry : registries) {
      String change = "/metadata?touched=" + UUID.randomUUID();
      STORED.forEach(
          id -> new Eureka(registry.url()).put("/apps/stored/" + id + change, "").expect(200));
    }
    registries.get(0).api().register("passing", backend);
    gateways.forEach(gateway -> eventually(() -> gateway.fresh("/passing/").expect(200)));
    registries.get(1).api().delete(Api.path("passing", "a") + "?wait=50s").expect(200);
    gateways.forEach(gateway -> gateway.fresh("/passing/").expect(404));
  }

  private void assertNothingWasLost() {
    loads.values().forEach(each -> each.forEach(Load::assertNoFailure));
    assertThat(births()).isEqualTo(births);
    assertHolds(Http.JSON.valueToTree(records()), Http.JSON.valueToTree(records));
    assertHolds(
        Http.JSON.readTree(upstreams.resolve(".routes.json")), Http.JSON.readTree(savedRoutes));
    for (Server registry : registries) {
      assertHolds(nativeView(registry.api()), nativeView);
      assertHolds(eurekaView(registry.api()), eurekaView);
    }
  }

  private static void assertHolds(JsonNode now, JsonNode before) {
    assertThat(before).isNotEmpty();
    assertThat(Superset.losses(before, now)).as("lost from %s in %s", before, now).isEmpty();
  }

  private void startLoad(Gateway gateway) {
    loads.put(
        gateway,
        Stream.of("/policy-service/", "/shop/").map(path -> own(gateway.load(path))).toList());
  }

  private List<JsonNode> records() {
    return STORED.stream().<JsonNode>map(id -> etcd.instance("stored", id)).toList();
  }

  private List<String> births() {
    return Stream.of("stored", "policy-service")
        .flatMap(service -> etcd.births(service).stream())
        .toList();
  }

  private static JsonNode nativeView(Api api) {
    return api.get("/v1/services/stored/instances?status=any").expect(200).json().path("instances");
  }

  private static JsonNode eurekaView(Api api) {
    return new Eureka(api.url()).json("/apps/stored");
  }

  /** Each of Rollcall's metrics with its type, and with each of its labels. */
  private static Set<String> metrics(Server server) {
    Set<String> found = new TreeSet<>();
    for (String line : server.api().get("/actuator/prometheus").body().lines().toList()) {
      if (line.startsWith("# TYPE rollcall_")) {
        found.add(line);
      } else if (line.startsWith("rollcall_")) {
        List<String> parts =
            Splitter.onPattern("[{,}]")
                .omitEmptyStrings()
                .splitToList(line.substring(0, line.lastIndexOf(' ')));
        parts.forEach(part -> found.add(parts.get(0) + " " + part));
      }
    }
    assertThat(found).isNotEmpty();
    return found;
  }

  private Server registry(String module, int port) {
    return own(
        Server.start(
            module,
            port,
            "--rollcall.etcd.endpoints=" + etcd.url(),
            "--rollcall.admission.allow-loopback=true"));
  }

  private Server controller(String module) {
    return own(
        Server.start(
            module,
            "--rollcall.etcd.endpoints=" + etcd.url(),
            "--rollcall.guard.registry-urls=" + registryUrls(),
            "--rollcall.folder.upstreams=" + upstreams,
            "--rollcall.folder.routes=" + routes,
            "--rollcall.folder.gateways="
                + gateways.stream().map(Gateway::adminUrl).collect(joining(","))));
  }

  private String registryUrls() {
    return registries.stream().map(Server::url).collect(joining(","));
  }

  private <T extends AutoCloseable> T own(T part) {
    started.add(0, part);
    return part;
  }
}
