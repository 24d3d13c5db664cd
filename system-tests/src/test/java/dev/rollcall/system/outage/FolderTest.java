package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.lastingly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.FullDisk;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Faults of the upstreams folder, and of the controller that holds its lock. */
class FolderTest {
  @AutoClose private static Stack stack;
  @AutoClose private static Server standby;
  @AutoClose private static Backend backend;

  @BeforeAll
  static void start() {
    stack = new Stack();
    standby = stack.newController().awaitReady();
    backend = new Backend("a");
  }

  @Test
  void aDeletedFolderIsMadeAgainWithOneLeader() throws IOException {
    stack.api.register("before", backend);
    stack.api.settle();

    // Moved, since a controller would refill it while it was being emptied.
    Files.move(stack.upstreams, Project.folder("deleted").resolve("upstreams"));
    stack.api.register("after", backend);

    eventually(() -> stack.gateway.fresh("/after/").expect(200));
    stack.gateway.fresh("/before/").expect(200);
    eventually(() -> assertThat(stack.upstreams.resolve(".routes.json")).exists());
    lastingly(() -> assertThat(leaders()).hasSize(1));
  }

  @Test
  void withAFullDiskTheGatewayShowsAsBehindWithTheCause() {
    FullDisk full = new FullDisk(stack.upstreams);
    try (full) {
      stack.api.register("unpublished", backend);

      eventually(
          () ->
              assertThat(gateways().path("problem").asString(""))
                  .contains("No space left on device"));
      assertThat(gateways().at("/gateways/0/current").asBoolean()).isFalse();
      eventually(
          () ->
              assertThat(leaders().get(0).metric("rollcall_gateway_lag_seconds")).isGreaterThan(1));
      assertThat(stack.api.delete(Api.path("nothing", "nobody") + "?wait=1s").expect(202).body())
          .contains("No space left on device");
    }

    eventually(() -> stack.gateway.fresh("/unpublished/").expect(200));
    eventually(() -> assertThat(gateways().at("/gateways/0/current").asBoolean()).isTrue());
  }

  @Test
  void aFrozenLeaderKeepsTheLockAndTheApiSaysThatNobodyLeads() {
    eventually(() -> assertThat(gateways().path("controllers")).hasSize(2));
    Server leader = leaders().get(0);
    leader.process().freeze();
    try {
      eventually(() -> assertThat(gateways().path("leader").isNull()).isTrue());
      assertThat(gateways().path("problem").asString()).startsWith("No controller leads");
      assertThat(gateways().at("/gateways/0/current").asBoolean()).isFalse();
      assertThat(stack.registry.metric("rollcall_controllers_leading")).isZero();
    } finally {
      leader.process().thaw();
    }

    eventually(() -> assertThat(stack.registry.metric("rollcall_controllers_leading")).isOne());
    assertThat(leaders()).containsExactly(leader);
  }

  private static List<Server> leaders() {
    return Stream.of(stack.controller, standby)
        .filter(each -> each.metric("rollcall_controller_leader") == 1)
        .toList();
  }

  private static JsonNode gateways() {
    return stack.api.get("/v1/gateways").json();
  }
}
