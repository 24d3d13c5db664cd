package dev.rollcall.system.eureka;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.xml.XmlMapper;

/**
 * Sends the same operations to a real Eureka server and to Rollcall. docs/eureka.md lists what is
 * masked or left out.
 */
@Tag("long")
class DifferentialTest {
  private static final List<String> APPS = List.of("ALPHA", "my_app");
  private static final List<String> STATUSES =
      List.of("UP", "UP", "DOWN", "STARTING", "OUT_OF_SERVICE", "UNKNOWN");
  private static final List<String> MASKED =
      List.of(
          "registrationTimestamp",
          "lastRenewalTimestamp",
          "serviceUpTimestamp",
          "lastUpdatedTimestamp",
          "versions__delta",
          "actionType");

  @AutoClose private static Server real;
  @AutoClose private static Etcd etcd;
  @AutoClose private static Server rollcall;

  private final List<String> history = new ArrayList<>();
  private Random random;
  private long dirtyAt = System.currentTimeMillis() + 1_000_000_000;

  @BeforeAll
  static void start() {
    real = Eureka.server();
    etcd = new Etcd();
    rollcall = Server.registry(etcd.url()).awaitReady();
    eventually(() -> new Eureka(real.url()).get("/apps").expect(200));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void answersAsEurekaDoes(long seed) {
    random = new Random(seed);
    for (int step = 0; step < Scale.of(50, 500); step++) {
      String app = pick(APPS);
      String id = "host:" + app + ":" + random.nextInt(2);
      String instance = "/apps/" + app + "/" + id;
      Http.Reply known = new Eureka(rollcall.url()).get(instance, "Accept", "application/json");
      JsonNode stored = Http.JSON.readTree(known.body()).path("instance");
      switch (random.nextInt(9)) {
        case 0, 1, 2 -> {
          String body = registration(app, id, dirtyAt += random.nextInt(4) == 0 ? -5 : 10);
          if (!differsOnPurpose(stored, Http.JSON.readTree(body).path("instance"))) {
            both("POST", "/apps/" + app, body);
          }
        }
        case 3 ->
            both(
                "PUT",
                instance
                    + "?status="
                    + stored.path("status").asString("UP")
                    + "&lastDirtyTimestamp="
                    + (dirtyAt + random.nextInt(3) - 1),
                "");
        case 4 -> {
          String status = pick(STATUSES);
          if (!(status.equals("OUT_OF_SERVICE") && isOutOfServiceByItsOwnWord(stored))) {
            both("PUT", instance + "/status?value=" + status, "");
          }
        }
        // With a newer time, as clients send it; otherwise Eureka would stamp the record with its
        // own clock.
        case 5 ->
            both(
                "DELETE",
                instance
                    + "/status?lastDirtyTimestamp="
                    + (dirtyAt += 1000)
                    + pick(List.of("", "&value=UP")),
                "");
        case 6 ->
            both(
                "PUT",
                instance
                    + "/metadata?"
                    + pick(List.of("a", "b_c", "d.e"))
                    + "="
                    + pick(List.of("1", "x%20%26%3C")),
                "");
        case 7 -> both("DELETE", instance, "");
        default ->
            both(
                "POST",
                "/apps/" + app,
                registration(app, id, dirtyAt)
                    .replace(pick(List.of("\"hostName\"", "\"ipAddr\"")), "\"ignored\""));
      }
      both("GET", instance, "");
      both(
          "GET",
          pick(
              List.of(
                  "/apps",
                  "/apps/",
                  "/apps/" + app,
                  "/instances/" + id,
                  "/vips/shared",
                  "/vips/SHARED",
                  "/svips/" + app)),
          "");
    }
    APPS.forEach(
        app ->
            List.of(0, 1)
                .forEach(
                    number -> both("DELETE", "/apps/" + app + "/host:" + app + ":" + number, "")));
  }

  private static boolean differsOnPurpose(JsonNode stored, JsonNode given) {
    boolean older =
        given.path("lastDirtyTimestamp").asLong() < stored.path("lastDirtyTimestamp").asLong(0);
    return (older && port(stored) != port(given))
        || (isOutOfServiceByItsOwnWord(stored) && given.path("status").asString().equals("UP"));
  }

  private static boolean isOutOfServiceByItsOwnWord(JsonNode stored) {
    return stored.path("status").asString("").equals("OUT_OF_SERVICE")
        && stored.path("overriddenStatus").asString().equals("UNKNOWN");
  }

  private static int port(JsonNode instance) {
    return instance
        .at(
            instance.at("/securePort/@enabled").asString("").equals("true")
                ? "/securePort/$"
                : "/port/$")
        .asInt();
  }

  private String registration(String app, String id, long dirty) {
    ObjectNode instance =
        Eureka.instance(app, id, 8000 + random.nextInt(3))
            .put("status", pick(STATUSES))
            .put("lastDirtyTimestamp", "" + dirty)
            .put("vipAddress", app + ",shared")
            .put("secureVipAddress", app)
            .put("overriddenStatus", random.nextInt(8) == 0 ? "OUT_OF_SERVICE" : "UNKNOWN");
    if (random.nextBoolean()) {
      instance
          .put("homePageUrl", "http://localhost/")
          .put("statusPageUrl", "http://localhost/info")
          .put("healthCheckUrl", "http://localhost/health")
          .put("appGroupName", "GROUP")
          .put("asgName", "asg")
          .put("countryId", 2)
          .put("sid", "na");
      instance.putObject("securePort").put("$", 443).put("@enabled", "" + random.nextBoolean());
      instance.putObject("leaseInfo").put("renewalIntervalInSecs", 100).put("durationInSecs", 300);
      instance.putObject("metadata").put("zone", "east").put("under_score", "é");
    }
    return "{\"instance\":" + instance + "}";
  }

  private void both(String method, String path, String body) {
    history.add(method + " " + path + " " + body);
    for (String type :
        method.equals("GET")
            ? List.of("application/json", "application/xml")
            : List.of("application/json")) {
      Http.Reply expected =
          new Eureka(real.url())
              .send(method, path, body, "Accept", type, "Content-Type", "application/json");
      Http.Reply actual =
          new Eureka(rollcall.url())
              .send(method, path, body, "Accept", type, "Content-Type", "application/json");
      String context =
          type
              + " after\n"
              + String.join(
                  "\n", history.subList(Math.max(0, history.size() - 12), history.size()));
      assertThat(actual.status()).as(context).isEqualTo(expected.status());
      if (expected.status() == 200 && method.equals("GET")) {
        assertThat(normal(actual.body(), type))
            .as(context)
            .isEqualTo(normal(expected.body(), type));
      }
    }
  }

  private static String normal(String answer, String type) {
    // Eureka's XML for a single instance mostly, but not always, gives these two as DOWN.
    String body =
        answer.startsWith("<instance>")
            ? answer.replaceFirst("<status>(OUT_OF_SERVICE|UNKNOWN)<", "<status>DOWN<")
            : answer;
    return normal(
        type.contains("xml") ? XmlMapper.shared().readTree(body) : Http.JSON.readTree(body));
  }

  /** Sorts fields and lists, and keeps only the type of a masked value. */
  private static String normal(JsonNode node) {
    if (node.isArray()) {
      return node.valueStream()
          .map(DifferentialTest::normal)
          .sorted()
          .collect(joining(",", "[", "]"));
    }
    if (!node.isObject()) {
      return node.toString().equals("\"\"") ? "{}" : node.toString();
    }
    return node.propertyStream()
        .filter(
            field ->
                !field.getValue().toString().contains("EmptyMap\"")
                    || field.getValue().isContainer())
        .map(
            field ->
                field.getKey()
                    + ":"
                    + (MASKED.contains(field.getKey())
                        ? field.getValue().getNodeType().name()
                        : normal(field.getValue())))
        .sorted()
        .collect(joining(",", "{", "}"));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
