package dev.rollcall.system.eureka;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.xml.XmlMapper;

class ProtocolTest {
  private final Stack stack = Stack.shared();
  private final Eureka eureka = new Eureka(stack.api.url());

  @Test
  void errorsHaveNoBody() {
    assertThat(
            List.of(
                eureka.put("/apps/ABSENT/a", "").expect(404),
                eureka.put("/v2/apps/ABSENT/a/status?value=FINE", "").expect(400),
                eureka.get("/no-such-route").expect(404),
                eureka
                    .register(Eureka.instance("bare", "a", 80).without("dataCenterInfo"))
                    .expect(400)))
        .allSatisfy(reply -> assertThat(reply.body()).isEmpty());
  }

  @Test
  void whatItWritesAsXmlItReadsBack() {
    ObjectNode instance = Eureka.instance("round-trip", "a", 8080);
    instance
        .putObject("metadata")
        .put("a_b", "<é & \"x\">")
        .put("zone", "east")
        .put("weight", " 3");
    eureka.register(instance).expect(204);
    String xml = eureka.get("/apps/round-trip/a").expect(200).body();

    eureka
        .send(
            "POST",
            "/apps/ROUND-TRIP",
            xml.replace("<instanceId>a<", "<instanceId>b<"),
            "Content-Type",
            "application/xml")
        .expect(204);

    JsonNode both = stack.api.lookup("round-trip").path("instances");
    assertThat(((ObjectNode) both.get(1)).put("id", "a")).isEqualTo(both.get(0));
    assertThat(both.get(0).toString()).contains("\"weight\":3", "\"zone\":\"east\"");
  }

  @Test
  void metadataThatXmlCannotHoldSpoilsNoList() {
    stack.api.register(
        "awkward",
        "a",
        80,
        "'metadata': {'a b/c': 'x', 'bell': '\\u0007', '@class': 'java.lang.Runtime'}");

    assertThat(
            XmlMapper.shared()
                .readTree(eureka.get("/apps/awkward").body())
                .at("/instance/metadata")
                .propertyNames())
        .containsExactly("bell", "weight");
    assertThat(eureka.json("/apps/awkward/a").at("/instance/metadata").propertyNames())
        .containsExactly("a b/c", "bell", "weight");
  }

  @Test
  void theGatewayUsesIpAddrWhenTheHostNameDoesNotResolve() {
    try (Backend backend = new Backend("a")) {
      eureka
          .register(
              Eureka.instance("by-ip", "a", backend.port()).put("hostName", "pay-7d9f.invalid"))
          .expect(204);

      eventually(() -> stack.gateway.fresh("/by-ip/").expect(200));
      assertThat(eureka.json("/apps/BY-IP/a").at("/instance/hostName").asString())
          .isEqualTo("pay-7d9f.invalid");
    }
  }

  @Test
  void anInstanceThatNginxCannotUseIsListedAndSaysWhy() {
    eureka.register(Eureka.instance("portless", "a", 0)).expect(204);

    assertThat(eureka.json("/apps/PORTLESS/a").at("/instance/status").asString()).isEqualTo("UP");
    assertThat(stack.api.get(Api.path("portless", "a")).json().at("/reasons/0/code").asString())
        .isEqualTo("PORT");
  }

  @Test
  void aLateRegistrationAfterTheCancelIsNeverRoutedAndEndsWithItsLease() {
    ObjectNode instance = Eureka.instance("late", "a", 80).set("leaseInfo", lease(1, 3));
    eureka.register(instance).expect(204);
    eureka.delete("/apps/LATE/a").expect(200);

    eureka.register(instance.put("status", "DOWN")).expect(204);
    eureka.put("/apps/LATE/a?status=UP", "").expect(200);
    assertThat(stack.api.ids("late")).isEmpty();
    eventually(() -> eureka.get("/apps/LATE").expect(404));
  }

  @Test
  void deltasFromTwoReplicasInTurnAlwaysMatchTheirHash() {
    eureka.register(Eureka.instance("before-the-replica", "a", 80)).expect(204);
    try (Server started = Server.registry(stack.etcdUrls()).awaitReady()) {
      List<Eureka> replicas = List.of(eureka, new Eureka(started.url()));
      Random random = new Random(5);
      for (int round = 0; round < 60; round++) {
        Eureka replica = replicas.get(round % 2);
        JsonNode full = replica.json("/apps/").path("applications");
        Map<String, String> held = apply(new HashMap<>(), full);
        assertThat(hash(held)).isEqualTo(full.path("apps__hashcode").asString());

        String id = "i" + random.nextInt(4);
        if (random.nextInt(3) == 0) {
          replica.delete("/apps/FLIPPING/" + id);
        } else {
          replica
              .register(
                  Eureka.instance("flipping", id, 80)
                      .put("status", random.nextBoolean() ? "UP" : "DOWN"))
              .expect(204);
        }
        JsonNode delta = replica.json("/apps/delta").path("applications");
        delta
            .path("application")
            .forEach(
                application ->
                    assertThat(application.findValuesAsString("actionType"))
                        .isSortedAccordingTo(comparing("DELETED"::equals)));
        assertThat(hash(apply(held, delta))).isEqualTo(delta.path("apps__hashcode").asString());
      }
      assertThat(replicas.get(1).json("/apps/delta").toString())
          .as("a new replica's delta covers what it missed")
          .contains("BEFORE-THE-REPLICA");
    }
  }

  @Test
  void theJavaScriptClientRegistersAndDiscovers() {
    stack.api.register("for-js", "a", 4321);
    try (Child node =
        new Child(
            "node",
            Map.of("NODE_PATH", Project.setting("ROLLCALL_TEST_NODE_MODULES")),
            List.of(
                Project.program("node"),
                Project.ROOT + "/system-tests/src/test/resources/eureka-client.js",
                "" + stack.registry.port(),
                "for-js"))) {
      eventually(() -> assertThat(node.log()).contains("found 4321", "renewed"));
      assertThat(stack.api.ids("js-app")).containsExactly("localhost");

      node.stop();
      assertThat(node.awaitExit()).isZero();
      assertThat(stack.api.ids("js-app")).isEmpty();
    }
  }

  @Test
  void prometheusFindsTargets() {
    stack.api.register("scraped", "a", stack.registry.port(), "'zone': 'east'");
    Path config =
        Project.write(
            Project.folder("prometheus-config").resolve("prometheus.yml"),
            """
            scrape_configs:
              - job_name: eureka
                eureka_sd_configs: [{server: "%s"}]
                relabel_configs:
                  - {source_labels: [__meta_eureka_app_name], regex: SCRAPED, action: keep}
                  - {source_labels: [__meta_eureka_app_instance_metadata_zone], target_label: zone}
            """
                .formatted(eureka.url()));
    String address = "127.0.0.1:" + Project.freePort();
    try (Child prometheus =
        new Child(
            "prometheus",
            Map.of(),
            List.of(
                Project.program("prometheus"),
                "--config.file=" + config,
                "--web.listen-address=" + address,
                "--storage.tsdb.path=data"))) {
      eventually(
          () ->
              assertThat(
                      new Http("http://" + address)
                          .get("/api/v1/targets")
                          .json()
                          .at("/data/activeTargets/0")
                          .toString())
                  .as(prometheus.log())
                  .contains(
                      "\"scrapeUrl\":\"http://127.0.0.1:" + stack.registry.port(),
                      "\"zone\":\"east\""));
    }
  }

  private static JsonNode lease(int interval, int duration) {
    return Http.JSON.valueToTree(
        Map.of("renewalIntervalInSecs", interval, "durationInSecs", duration));
  }

  private static Map<String, String> apply(Map<String, String> statuses, JsonNode applications) {
    for (JsonNode instance : applications.findParents("instanceId")) {
      statuses.compute(
          instance.path("app") + "/" + instance.path("instanceId"),
          (key, old) ->
              instance.path("actionType").asString().equals("DELETED")
                  ? null
                  : instance.path("status").asString());
    }
    return statuses;
  }

  private static String hash(Map<String, String> statuses) {
    return statuses.values().stream()
        .distinct()
        .sorted()
        .map(status -> status + "_" + Collections.frequency(statuses.values(), status) + "_")
        .collect(joining());
  }
}
