package dev.rollcall.system.upgrade;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Records as a later release might write them, in an etcd that this release shares with it. */
class LaterReleaseTest {

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final Eureka eureka = new Eureka(api.url());
  @AutoClose private final Backend backend = new Backend("a");

  @Test
  void anUnknownFieldIsCarriedThroughEveryKindOfWrite() {
    String path = Api.path("later-field", "a");
    api.register("later-field", backend);
    stack.etcd.edit("later-field", "a", record -> record.put("later", "kept"));

    List<Runnable> writes =
        List.of(
            () -> api.put(path + "/override", "{\"status\": \"DOWN\"}").expect(200),
            () -> api.delete(path + "/override").expect(200),
            () -> api.register("later-field", backend, "'ttlSeconds': 999"),
            () -> {
              api.register("later-field", backend, "'healthCheck': {'path': '/ready'}");
              eventually(() -> assertThat(api.get(path).body()).contains("PASSING"));
            },
            () -> eureka.put("/apps/later-field/a/metadata?k=v", "").expect(200),
            () -> eureka.register(Eureka.instance("later-field", "a", 80)).expect(204),
            () -> eureka.put("/apps/later-field/a/status?value=DOWN", "").expect(200));

    for (Runnable write : writes) {
      JsonNode before = stack.etcd.instance("later-field", "a");
      write.run();
      assertThat(stack.etcd.instance("later-field", "a").toString())
          .isNotEqualTo(before.toString())
          .contains("\"later\":\"kept\"");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "override", "scheme", "health"})
  void anUnknownValueIsListedWithAReasonAndGetsNoTraffic(String field) {
    String service = "later-" + field;
    api.register(service, backend);

    stack.etcd.edit(service, "a", record -> record.put(field, "LATER"));

    eventually(
        () ->
            assertThat(api.get(Api.path(service, "a")).json().findValuesAsString("code"))
                .containsExactly("UNKNOWN_VALUE"));
    assertThat(api.ids(service, "status=any")).containsExactly("a");
    assertThat(api.ids(service)).isEmpty();
    assertThat(eureka.json("/apps/" + service + "/a").at("/instance/status").asString())
        .isEqualTo("UNKNOWN");
    api.heartbeat(service, "a").expect(204);
    eventually(() -> stack.gateway.fresh("/" + service + "/").expect(503));
    eureka.put("/apps/" + service + "/a/metadata?k=v", "").expect(200);
    assertThat(stack.etcd.instance(service, "a").path(field).asString()).isEqualTo("LATER");
  }
}
