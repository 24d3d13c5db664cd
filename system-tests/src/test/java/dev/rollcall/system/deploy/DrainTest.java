package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Stack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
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
  void anIdleKeepAliveConnectionCannotReachADrainedInstance() throws IOException {
    api.register("idle", leaving);
    api.settle();
    byte[] request = "GET /idle/ HTTP/1.1\r\nHost: test\r\n\r\n".getBytes(UTF_8);
    try (Socket caller =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(stack.gateway.url()).getPort())) {
      caller.setSoTimeout(30_000);
      caller.getOutputStream().write(request);
      eventually(() -> assertThat(leaving.requests()).isOne());

      api.delete(Api.path("idle", "leaving") + "?wait=30s").expect(200);
      caller.setSoTimeout(1);
      // Reading reaches the end at once only if the old worker has already closed the connection.
      assertThat(new String(caller.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 200");
    }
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
  void aMistypedWaitIsRefusedBeforeAnythingIsRemoved() {
    api.register("mistyped", leaving);

    api.delete(Api.path("mistyped", "leaving") + "?wait=soon").expect(400);
    api.delete(Api.path("mistyped", "leaving") + "?wiat=10s").expect(400);
    assertThat(api.ids("mistyped")).containsExactly("leaving");
  }
}
