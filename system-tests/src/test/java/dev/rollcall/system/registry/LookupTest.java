package dev.rollcall.system.registry;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LookupTest {
  private final Api api = Stack.shared().api;

  @Test
  void filtersAndSortsById() {
    api.register(
        "filtered", "c", 80, "'zone': 'east', 'version': 'v2', 'metadata': {'tier': 'gold'}");
    api.register("filtered", "a", 80, "'zone': 'west', 'version': 'v2'");
    api.register("filtered", "b", 80, "'zone': 'east', 'status': 'DOWN'");

    assertThat(api.ids("filtered")).containsExactly("a", "c");
    assertThat(api.ids("filtered", "status=ANY&zone=east")).containsExactly("b", "c");
    assertThat(api.ids("filtered", "version=v2&metadata.tier=gold")).containsExactly("c");
    assertThat(api.ids("never-registered")).isEmpty();
    api.get("/v1/services/filtered/instances?zoen=east").expect(400);
    assertThat(api.get("/v1/services").body())
        .contains(
            "{\"name\":\"filtered\",\"total\":3,\"routable\":2,\"counts\":{\"UP\":2,\"DOWN\":1}}");
  }

  @Test
  void theEtagChangesOnlyWithTheList() {
    String path = "/v1/services/tagged/instances";
    api.register("tagged", "a", 80);
    String tag = api.get(path).header("ETag");

    api.register("tagged-neighbour", "a", 80);
    api.get(path, "If-None-Match", tag).expect(304);
    api.register("tagged", "a", 81);
    api.get(path, "If-None-Match", tag).expect(200);
  }

  @Test
  void routesTheSchemeWithMoreWeightAndTellsTheOthersWhy() {
    api.register("mixed", "plain", 80);
    api.register("mixed", "secure", 443, "'scheme': 'https', 'weight': 2");

    assertThat(api.ids("mixed")).containsExactly("secure");
    assertThat(api.get(Api.path("mixed", "plain")).json().at("/reasons/0/code").asString())
        .isEqualTo("SCHEME");
  }

  @Test
  void aWatchGivesTheCurrentListThenEachChangeThenAnEmptyList() {
    api.register("watched", "a", 80, "'zone': 'east'");
    List<String> lines = api.lines("/v1/watch?service=Watched&zone=east");
    eventually(
        () -> assertThat(summary(lines)).containsExactly("instances", "[a]", "synced", "[]"));

    api.register("unwatched", "a", 80, "'zone': 'east'");
    api.register("watched", "other-zone", 80, "'zone': 'west'");
    api.delete(Api.path("watched", "other-zone"));
    api.register("watched", "b", 80, "'zone': 'east'");
    eventually(
        () ->
            assertThat(summary(lines))
                .containsExactly("instances", "[a]", "synced", "[]", "instances", "[a, b]"));

    api.delete(Api.path("watched", "a"));
    api.delete(Api.path("watched", "b"));
    eventually(() -> assertThat(summary(lines)).endsWith("instances", "[]"));
    eventually(() -> assertThat(lines).anyMatch(line -> line.startsWith(":")));
  }

  @Test
  void everyOperationInTheOpenApiDocumentExists() {
    JsonNode document = Project.yaml(api.get("/v1/openapi.yaml").expect(200).body());
    List<String> operations = new ArrayList<>();
    document
        .path("paths")
        .forEachEntry(
            (template, item) -> {
              String allowed =
                  api.send("PATCH", template.replaceAll("[{}]", ""), "")
                      .expect(405)
                      .header("Allow");
              List<String> described =
                  item.propertyNames().stream()
                      .filter(name -> !name.equals("parameters"))
                      .map(name -> name.toUpperCase(Locale.ROOT))
                      .toList();
              assertThat(allowed.split(", ?", -1))
                  .as(template)
                  .containsExactlyInAnyOrderElementsOf(described);
              operations.addAll(described);
            });
    assertThat(operations).hasSizeGreaterThanOrEqualTo(10);
  }

  @Test
  void bothProgramsReportHealthAndMetrics() {
    for (Server server : List.of(Stack.shared().registry, Stack.shared().controller)) {
      server.api().get("/actuator/health/liveness").expect(200);
      server.api().get("/actuator/health/readiness").expect(200);
      assertThat(server.metric("rollcall_catalog_stale")).isZero();
    }
  }

  private static List<String> summary(List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith("event: ") || line.startsWith("data: "))
        .map(
            line ->
                line.startsWith("event: ")
                    ? line.substring(7)
                    : Http.JSON.readTree(line.substring(6)).findValuesAsString("id").toString())
        .toList();
  }
}
