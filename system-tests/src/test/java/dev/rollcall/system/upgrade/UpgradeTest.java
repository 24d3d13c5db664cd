package dev.rollcall.system.upgrade;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Lookups;
import dev.rollcall.system.rig.PlainNginx;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import dev.rollcall.system.rig.Resources;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Fills an install of the last release, replaces its parts with today's as the changelog says, and
 * goes back. Traffic runs throughout, and heartbeats come through a round-robin proxy.
 */
@Tag("long")
class UpgradeTest {

  private static final String CHECK =
      "'healthCheck': {'path': '/ready', 'intervalSeconds': 1, 'threshold': 9}";
  private static final List<String> STORED = List.of("plain", "full", "overridden", "eureka");

  private static final int FLEET = 20;
  private static final int CROWD = Scale.of(10, 10_000);

  /** Each client would report each 404. */
  private static final Logger CLIENT_LOG = Logger.getLogger(Rollcall.class.getName());

  private final Path released = Released.root();
  private final Path upstreams = Project.folder("upstreams");
  private final Path routes = Project.folder("routes");
  private final List<AutoCloseable> started = new ArrayList<>();
  private final Etcd etcd = own(new Etcd());
  private final Backend backend = own(new Backend("a"));
  private final Backend silent = own(new Backend("silent"));
  private final Backend fleetBackend = own(new Backend("fleet"));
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
  void noRequestAndNoStoredFieldIsLostOnTheWayThereOrBack() {
    installAndFillTheRelease();
    Set<String> registryMetrics = metrics(registries.get(0));
    Set<String> controllerMetrics = metrics(controller);
    // CHANGELOG.md names it.
    controllerMetrics.removeIf(metric -> metric.contains("rollcall_guard_renewals_total"));

    take(() -> replaceRegistry(0, "registry-api"));
    // For a TTL, every other heartbeat goes to each release.
    throughout(
        ofSeconds(Scale.of(11, 35)),
        () -> assertThat(registries.get(0).api().ids("fleet-0")).hasSize(10));
    replaceGateway(gateways.get(0));
    replaceRegistry(1, "registry-api");
    take(() -> replaceController("nginx-controller"));
    assertThat(metrics(registries.get(0))).containsAll(registryMetrics);
    assertThat(metrics(controller)).containsAll(controllerMetrics);
    assertThat(etcd.keys("static")).noneMatch(key -> key.has("lease"));
    assertThat(registries.get(0).api().kept("silent")).hasSize(2);

    replaceRegistry(0, Released.module("registry-api"));
    take(() -> replaceController(Released.module("nginx-controller")));
    replaceRegistry(1, Released.module("registry-api"));
    throughout(
        ofSeconds(Scale.of(0, 35)),
        () -> assertThat(registries.get(0).api().ids("fleet-0")).hasSize(10));
    take(this::restoreEtcdLeases);
    assertTheReleaseCarriesTheHistoryOn();
  }

  private void take(Runnable step) {
    step.run();
    assertChangesFlowThroughBothReplicas();
    assertNothingWasLost();
  }

  private void installAndFillTheRelease() {
    Stream.generate(() -> registry(Released.module("registry-api"), Project.freePort()))
        .limit(2)
        .forEach(registries::add);
    String proxy = own(PlainNginx.roundRobin(registries.stream().map(Server::port).toList())).url();
    // An application built on the release's starter, which is never upgraded.
    own(
        Server.start(
            Released.module("examples/policy-service"),
            "--rollcall.url=" + proxy,
            "--rollcall.instance.id=demo"));
    Api api = registries.get(0).awaitReady().api();
    registries.get(1).awaitReady();

    own(new Crowd(proxy, CROWD, own(new Backend("crowd")).port()));
    // The controller starts last, or each registration would share the cores with a reload.
    controller = controller(Released.module("nginx-controller"));
    registerAll(api);
    startFleet(proxy);
    controller.awaitReady();
    Project.write(
        routes.resolve("static.yaml"),
        Resources.staticService(
            "static", "{id: a, host: 127.0.0.1, port: " + backend.port() + "}"));
    api.maintain("patch", "'zone': 'west'").expect(201);
    silenceAService(api);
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

  private void startFleet(String proxy) {
    CLIENT_LOG.setLevel(Level.OFF);
    Rollcall fleet = own(Rollcall.builder().url(proxy).drainTimeout(Duration.ZERO).build());
    Flux.interval(ofMillis(250))
        .take(FLEET)
        .onBackpressureBuffer()
        .toStream()
        .forEach(
            number ->
                fleet.register(
                    InstanceSpec.builder("fleet-" + number / 10, "127.0.0.1", fleetBackend.port())
                        .id("i" + number)
                        .build()));
    eventually(() -> assertThat(etcd.births("fleet-" + (FLEET - 1) / 10)).hasSize(10));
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

  /** A service that the release's controller keeps must not leave when that controller does. */
  private void silenceAService(Api api) {
    List<String> ids = List.of("one", "two");
    ids.forEach(id -> api.register("silent", id, silent.port(), "'ttlSeconds': 10"));
    throughout(ofSeconds(14), () -> ids.forEach(id -> api.heartbeat("silent", id).expect(204)));
    eventually(() -> assertThat(api.kept("silent")).hasSize(2));
  }

  /** Whatever has no etcd lease would stay for ever under the release. */
  private void restoreEtcdLeases() {
    Shell.run(
        Project.ROOT.resolve("scripts/restore-etcd-leases").toString(),
        "etcdctl",
        "--endpoints",
        etcd.url());

    List<JsonNode> keys =
        Stream.of("stored", "silent", "static")
            .flatMap(service -> etcd.keys(service).stream())
            .toList();
    assertThat(keys)
        .extracting(key -> key.path("lease").asLong(0))
        .doesNotContain(0L)
        .doesNotHaveDuplicates();
  }

  private void replaceRegistry(int index, String module) {
    Server old = registries.get(index);
    try (Lookups other = new Lookups(registries.get(1 - index).api(), "policy-service", 1)) {
      old.process().stop();
      registries.set(index, registry(module, old.port()).awaitReady());
      other.assertNoGap();
    }
  }

  private void replaceController(String module) {
    Server old = controller;
    controller = controller(module).awaitReady();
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

  /** The release reads the whole history before it records an expiry, today's events included. */
  private void assertTheReleaseCarriesTheHistoryOn() {
    Api api = registries.get(0).api();
    api.register("brief", "a", Project.freePort(), "'ttlSeconds': 2");

    eventually(() -> assertThat(api.story("service=brief")).contains("expired"));
    assertThat(api.story("service=silent")).doesNotContain("expired");
  }

  private void assertNothingWasLost() {
    loads.values().forEach(each -> each.forEach(Load::assertNoFailure));
    assertThat(Sets.difference(Set.copyOf(births), Set.copyOf(births())))
        .as("instances that left")
        .isEmpty();
    assertThat(registries.get(0).api().get("/v1/maintenance").body()).contains("patch");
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
        (gateway.equals(gateways.get(0))
                ? Stream.of("/policy-service/")
                : Stream.of("/shop/", "/fleet-0/"))
            .map(path -> own(gateway.load(path)))
            .toList());
  }

  private List<JsonNode> records() {
    return STORED.stream().<JsonNode>map(id -> etcd.instance("stored", id)).toList();
  }

  private List<String> births() {
    return etcd.births("");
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
            "--rollcall.admission.allow-loopback=true",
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
