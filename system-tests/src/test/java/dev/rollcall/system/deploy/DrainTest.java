package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class DrainTest {
  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  @AutoClose private final Backend staying = new Backend("staying");
  @AutoClose private final Backend leaving = new Backend("leaving");

  @Test
  void afterAConfirmedDrainNoNewRequestArrives() {
    stack.gateway.assumeLosslessReloads();
    String path = Api.path("drained", "leaving");
    api.register("drained", staying);
    api.settle();
    List<Duration> waits = new ArrayList<>();
    try (Load load = new Load(stack.gateway.url() + "/drained/")) {
      for (int round = 0; round < Scale.of(4, 50); round++) {
        int before = leaving.requests();
        api.delete(path).expect(204);
        api.register("drained", leaving);
        eventually(() -> assertThat(leaving.requests()).isGreaterThan(before));

        boolean byOverride = round % 2 == 1;
        waits.add(
            timed(
                () ->
                    assertThat(
                            (byOverride
                                    ? api.put(
                                        path + "/override?wait=30s",
                                        "{\"status\": \"OUT_OF_SERVICE\"}")
                                    : api.delete(path + "?wait=30s"))
                                .expect(200)
                                .body())
                        .isEqualTo("{\"drained\":true}")));
        int atDrain = leaving.requests();
        load.assertNoFailure();
        assertThat(leaving.requests()).isEqualTo(atDrain);
      }
    }
    figure("drain", waits);
  }

  @Test
  void anIdleKeepAliveConnectionCannotReachADrainedInstance() {
    api.register("idle", leaving);
    api.settle();
    Wire caller = new Wire("127.0.0.1", stack.gateway.url());
    caller.send("GET /idle/ HTTP/1.1\nHost: test\n\n").readThrough("}");

    api.delete(Api.path("idle", "leaving") + "?wait=30s").expect(200);

    // The old worker either relays the request, or has closed the connection.
    var unused = catchThrowable(() -> caller.get("/idle/"));
    assertThat(leaving.requests()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gateway", "controller"})
  void aFrozenPartMakesTheAnswer202AlsoOnARepeat(String part) {
    Child frozen = part.equals("gateway") ? stack.gateway.process() : stack.controller.process();
    String path = Api.path("frozen-" + part, "leaving");
    api.register("frozen-" + part, leaving);
    api.settle();

    frozen.freeze();
    try {
      for (String wait : List.of("3500ms", "1")) {
        ObjectNode answer = (ObjectNode) api.delete(path + "?wait=" + wait).expect(202).json();
        // A problem is named only once a frozen controller's lease has ended.
        assertThat(answer.without("problem").toString())
            .isEqualTo(
                "{\"drained\":false,\"pending\":[\""
                    + URI.create(stack.gateway.adminUrl()).getAuthority()
                    + "\"]}");
      }
    } finally {
      frozen.thaw();
    }
    api.delete(path + "?wait=30s").expect(200);
  }

  @Test
  void anInstanceThatRegistersAgainIsNotCalledDrained() {
    api.register("returning", leaving);
    api.settle();

    CompletableFuture<Http.Reply> drain;
    stack.controller.process().freeze();
    try {
      drain =
          CompletableFuture.supplyAsync(
              () -> api.delete(Api.path("returning", "leaving") + "?wait=5s"));
      eventually(() -> assertThat(api.ids("returning")).isEmpty());
      api.register("returning", leaving);
    } finally {
      stack.controller.process().thaw();
    }
    drain.join().expect(202);
  }

  @Test
  void noDrainIsConfirmedWhileAnotherIdLeadsToTheSameProcess() {
    api.register("twins", "old", leaving.port(), "'version': 'v1'");
    api.register("twins", "new", leaving.port(), "'version': 'v2'");
    api.register("twins", staying);

    // An ordinary drain would be confirmed in this time.
    assertThat(
            api.maintain("twins?wait=5s", "'service': 'twins', 'version': 'v2'").expect(202).body())
        .contains("twins/old");
    api.delete("/v1/maintenance/twins").expect(204);
    for (String wait : List.of("5s", "1s")) {
      assertThat(api.delete(Api.path("twins", "new") + "?wait=" + wait).expect(202).body())
          .contains("twins/old");
    }

    api.delete(Api.path("twins", "old")).expect(204);
    api.delete(Api.path("twins", "new") + "?wait=50s").expect(200);
    assertThat(stack.gateway.servedBy("/twins/")).containsExactly("staying");
  }

  @Test
  void aZonesDrainCountsInstancesWithNoZoneAndItsLiftSaysThatItIsConfirmed() {
    api.register("zoned", leaving, "'zone': 'east'");
    api.register("zoned", staying);

    assertThat(
            new CommandLine(stack, "")
                .expect(0, "maintenance start zoned --service zoned --zone east"))
        .contains("1 instance with no zone");
    for (String wait : List.of("", "?wait=50s")) {
      assertThat(api.maintain("zoned" + wait, "'service': 'zoned', 'zone': 'east'").body())
          .contains("\"withoutZone\":1");
    }
    assertThat(api.delete("/v1/maintenance/zoned?wait=50s").expect(200).body())
        .isEqualTo("{\"drained\":false,\"confirmed\":true}");
  }

  @Test
  void aDrainSaysThatWhatTheBridgeImportedIsStillInServiceInTheOldEureka() {
    api.register("imported", leaving, "'metadata': {'rollcall.origin': 'eureka'}");
    api.register("imported", staying);

    assertThat(
            new CommandLine(stack, "")
                .expect(0, "maintenance start imported --service imported --force"))
        .contains("Not out of service in the old Eureka", "imported/leaving")
        .doesNotContain("staying");
    api.delete("/v1/maintenance/imported").expect(204);
  }

  @Test
  void aMistypedWaitIsRefusedBeforeAnythingIsRemoved() {
    api.register("mistyped", leaving);

    api.delete(Api.path("mistyped", "leaving") + "?wait=soon").expect(400);
    api.delete(Api.path("mistyped", "leaving") + "?wiat=10s").expect(400);
    assertThat(api.ids("mistyped")).containsExactly("leaving");
  }
}
