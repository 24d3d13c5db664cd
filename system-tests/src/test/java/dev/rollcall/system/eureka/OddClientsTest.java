package dev.rollcall.system.eureka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Stack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that come out of order, from wrong clocks, or from less usual clients. */
class OddClientsTest {
  private final Api api = Stack.shared().api;
  private final Eureka eureka = new Eureka(api.url());

  @Test
  void aLateStartingOfTheSameTimeIsMendedByOneHeartbeat() {
    register("LATE", 80, "UP", 5);
    register("LATE", 80, "STARTING", 5);

    eureka.put("/apps/LATE/a?status=UP&lastDirtyTimestamp=5", "").expect(200);

    assertThat(api.ids("late")).containsExactly("a");
  }

  @Test
  void aRestartOnAnEarlierClockGetsItsNewPort() {
    register("CLOCK", 80, "UP", 9);
    register("CLOCK", 81, "UP", 5);

    assertThat(api.lookup("clock").findValuesAsString("port")).containsExactly("81");
  }

  @Test
  void aClientEndsItsOwnOutOfServiceButNotAnOperators() {
    register("BACK", 80, "OUT_OF_SERVICE", 1);
    register("BACK", 80, "UP", 2);
    assertThat(api.ids("back")).containsExactly("a");

    register("HELD", 80, "OUT_OF_SERVICE", 1);
    eureka.put("/apps/HELD/a/status?value=OUT_OF_SERVICE", "").expect(200);
    register("HELD", 80, "UP", 2);
    assertThat(api.ids("held")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/v1", "/v2", "/v2%20"})
  void anyVersionSegmentWillDoAlsoForAnApplicationNamedLikeARoute(String version) {
    register("apps", 80, "UP", 1);

    assertThat(eureka.json(version + "/apps").has("applications")).isTrue();
    assertThat(eureka.json(version + "/apps/apps").at("/application/name").asString())
        .isEqualTo("APPS");
    eureka.put(version + "/apps/apps/a", "").expect(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"//eureka/apps", "/eureka//apps", "//eureka/v2//apps/"})
  void aSlashThatIsDoubledAfterTheBaseUrlChangesNothing(String path) {
    assertThat(api.get(path, "Accept", "application/json").expect(200).body())
        .contains("applications");
  }

  @Test
  void aNativeInstancesHealthCheckIsAUrl() {
    api.register("administered", "a", 1, "'healthCheck': {'path': '/actuator/health'}");
    api.register(
        "administered",
        "b",
        1,
        "'scheme': 'https', 'host': 'pay.test', 'healthCheck': {'path': '/up'}");

    assertThat(eureka.json("/apps/administered/a").at("/instance/healthCheckUrl").asString(""))
        .isEqualTo("http://127.0.0.1:1/actuator/health");
    assertThat(
            eureka.json("/apps/administered/b").at("/instance/secureHealthCheckUrl").asString(""))
        .isEqualTo("https://pay.test:1/up");
  }

  private void register(String app, int port, String status, long dirtyAt) {
    eureka
        .register(
            Eureka.instance(app, "a", port)
                .put("status", status)
                .put("lastDirtyTimestamp", dirtyAt))
        .expect(204);
  }
}
