package dev.rollcall.system.operations;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Stack;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CommandLineTest {
  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final CommandLine rollcall = new CommandLine(stack, "");

  @AutoClose private final Backend blue = new Backend("blue");
  @AutoClose private final Backend green = new Backend("green");

  @Test
  void drainRestoreAndMaintenanceReturnOnceTheGatewayAgrees() {
    api.register("cli", blue, "'zone': 'cli-east'");
    api.register("cli", green, "'zone': 'cli-west'");

    assertThat(rollcall.expect(0, "drain cli blue")).contains("cli/blue is drained");
    assertThat(stack.gateway.servedBy("/cli/")).containsExactly("green");
    assertThat(rollcall.expect(0, "ls cli"))
        .containsPattern("blue +127.0.0.1:\\d+ +cli-east +- +out: override OUT_OF_SERVICE");
    assertThat(rollcall.expect(1, "maintenance start cli --zone cli-west"))
        .contains("no routable instance of cli", "--force");
    assertThat(rollcall.expect(0, "restore cli blue")).contains("back in traffic");

    assertThat(rollcall.expect(0, "maintenance start cli --zone cli-west -r kernel"))
        .contains("is confirmed", "1 instance");
    assertThat(stack.gateway.servedBy("/cli/")).containsExactly("blue");
    assertThat(
            Http.JSON
                .readTree(rollcall.expect(0, "maintenance -o json"))
                .findValuesAsString("reason"))
        .contains("kernel");
    rollcall.expect(0, "maintenance lift cli");
    assertThat(stack.gateway.servedBy("/cli/")).containsExactlyInAnyOrder("blue", "green");
    assertThat(rollcall.expect(1, "drain cli red")).contains("cli/red is not registered");
  }

  @Test
  void whyTellsThePathTheSplitAndTheDeparture() {
    api.register(
        "asked",
        blue,
        "'version': 'v1', 'healthCheck': {'path': '/ready', 'intervalSeconds': 1, 'threshold': 1}");
    api.register("asked", green, "'version': 'v2'");
    stack.declare(
        "asked",
        "{service: asked, split: [{version: v1, percent: 100}, {version: v2, percent: 0}]}");
    eventually(() -> assertThat(api.story("service=asked")).contains("route", "health"));
    api.settle();
    stack.gateway.fresh("/asked/").expect(200);
    eventually(
        () ->
            assertThat(api.get("/v1/services/asked/traffic").json().path("versions")).isNotEmpty());

    assertThat(rollcall.expect(0, "why asked green"))
        .contains(
            "every route's split gives its version 0%",
            "automatic path: /asked; split v1 100%, v2 0%", "version v1: 1 request, 0 errors");

    blue.answerHealthWith(503);
    eventually(() -> assertThat(api.ids("asked")).containsExactly("green"));
    assertThat(rollcall.expect(0, "why asked blue"))
        .containsPattern("Health check +Failing since .*: status 503");

    api.register("asked", green, "'ttlSeconds': 2");
    eventually(() -> assertThat(api.story("service=asked&id=green")).contains("expired"));
    figure(
        "the command line answers why",
        timed(
            () ->
                assertThat(rollcall.expect(0, "why asked green"))
                    .contains(
                        "has left. It expired at", "No heartbeat came within its TTL of 2 s")));
  }
}
