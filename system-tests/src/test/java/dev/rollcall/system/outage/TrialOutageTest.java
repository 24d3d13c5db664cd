package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Steady;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A trial through outages, on gateways that send only a sample of their requests. */
@Tag("long")
class TrialOutageTest {
  private static final String SAMPLED = "--rollcall.gateway.traffic-lines-per-second=10";

  @AutoClose private final Backend backend = new Backend("old");
  @AutoClose private final Backend next = new Backend("next");
  @AutoClose private final Stack stack = new Stack(List.of(new Etcd()), SAMPLED);
  @AutoClose private final Server standby = stack.newController(SAMPLED);

  @Test
  void neitherTheLeadersDeathNorAWipeDecidesATrialOrForgetsAVerdict() {
    Api api = stack.api;
    api.register("pay", backend, "'version': 'v1'");
    stack.enforce(
        "pay", "{service: pay, canary: {steps: [20, 40], interval: 2s, minRequests: 20}}");
    api.awaitCanary("pay", "STABLE v1");
    api.register("pay", "bad", 9, "'version': 'v0'");
    api.put("/v1/services/pay/canary/abort?version=v0", "").expect(200);
    api.register("pay", next, "'version': 'v2'");
    api.settle();
    // Traffic ends with the first step, so that only an outage could end the second.
    eventually(
        () -> {
          IntStream.range(0, 10).forEach(each -> stack.gateway.get("/pay/").expect(200));
          assertThat(api.canary("pay").path("step").asInt()).isEqualTo(2);
        });
    standby.awaitReady();

    stack.controller.process().kill();
    assertUndecided();
    stack.etcd.wipe();
    stack.etcd.process().start();
    assertUndecided();

    try (Steady others = new Steady(100, stack.gateway.url() + "/none/")) {
      eventually(() -> assertThat(stack.file()).contains("/pay 1;"));
      api.settle();
      IntStream.range(0, 17).forEach(each -> stack.gateway.get("/pay/").expect(200));
      eventually(
          () -> {
            JsonNode trial = api.canary("pay").path("trial");
            assertThat(
                    trial.at("/stable/requests").asInt() + trial.at("/candidate/requests").asInt())
                .isEqualTo(17);
          });
      others.await(1);
    }
    try (Steady load = new Steady(100, stack.gateway.url() + "/pay/")) {
      api.awaitCanary("pay", "STABLE v2");
      assertThat(load.failures()).isZero();
    }
  }

  /** It watches for longer than a step. */
  private void assertUndecided() {
    eventually(stack.api::settle);
    throughout(
        ofSeconds(3),
        () ->
            assertThat(stack.api.canary("pay").toString()).contains("RUNNING", "\"percent\":40,"));
    assertThat(stack.api.ids("pay")).containsExactly("next", "old");
  }
}
