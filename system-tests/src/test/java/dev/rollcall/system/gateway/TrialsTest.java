package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Steady;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Canaries that judge themselves. */
class TrialsTest {
  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final CommandLine rollcall = new CommandLine(stack, "");

  @AutoClose private final Backend old = new Backend("old");
  @AutoClose private final Backend next = new Backend("next");
  @AutoClose private final Backend third = new Backend("third");

  @Test
  void aBadVersionIsStoppedEverywhereAndPassesOnceItIsMendedAndRetried() {
    begin("mended", "canary: {interval: 1s, steps: [10, 50], minRequests: 20}");
    next.answerWith(500);
    try (Steady load = new Steady(100, stack.gateway.url() + "/mended/")) {
      api.register("mended", next, "'version': 'v2'");

      assertThat(rollcall.expect(1, "canary wait mended v2")).contains("v2 failed its trial");
      api.settle();
      int failures = load.failures();
      System.out.println("FIGURE requests that a bad version failed: " + failures);
      assertThat(api.ids("mended")).containsExactly("old");
      assertThat(api.instance("mended", "next").at("/reasons/0/code").asString())
          .isEqualTo("CANARY_FAILED");
      assertThat(
              api.get("/eureka/apps/MENDED/next", "Accept", "application/json")
                  .json()
                  .at("/instance/status")
                  .asString())
          .isEqualTo("OUT_OF_SERVICE");
      assertThat(rollcall.expect(0, "why mended next"))
          .contains("gets no traffic. Version v2 failed its trial");
      assertThat(
              stack.controller.metric("rollcall_canary_state{service=\"mended\",state=\"failed\"}"))
          .isOne();

      next.answerWith(200);
      rollcall.expect(0, "canary retry mended");
      assertThat(rollcall.expect(0, "canary wait mended V2")).contains("v2 passed its trial");
      assertThat(load.failures()).isEqualTo(failures);
    }
    api.awaitCanary("mended", "STABLE v2");
    assertThat(api.events("service=mended", "ejected")).isEmpty();
    assertThat(Lists.reverse(api.events("service=mended", "canary")).toString())
        .containsSubsequence(
            "v1 is stable",
            "up to 10%",
            "failed",
            "tried again",
            "up to 10%",
            "up to 50%",
            "passed");
  }

  @Test
  void aTrialLimitsItsVersionAndHoldsBackTheNextUntilTheCanaryIsRemoved() {
    begin("limited", "canary: {steps: 10}, pins: [{header: X-Try, equals: v3, version: v3}]");
    api.register("limited", next, "'version': 'v2'");
    api.register("limited", third, "'version': 'v3'");
    JsonNode canary = api.awaitCanary("limited", "RUNNING v1");
    api.settle();

    IntStream.range(0, 500).forEach(each -> stack.gateway.get("/limited/").expect(200));

    assertThat(canary.toString())
        .contains("\"candidate\":\"v2\",\"percent\":10,", "\"waiting\":[\"v3\"]");
    assertThat(next.requests()).isBetween(15, 90);
    assertThat(third.requests()).isZero();
    assertThat(stack.gateway.get("/limited/", "X-Try", "v3").body()).contains("third");
    assertThat(rollcall.expect(3, "canary wait limited v2 --timeout 0")).contains("NO VERDICT");

    stack.enforce("limited", "{service: limited}");
    eventually(() -> assertThat(stack.gateway.servedBy("/limited/")).hasSize(3));
    api.get("/v1/services/limited/canary").expect(404);
  }

  @Test
  void anOperatorOverrulesATrialAndAFailedVersionServesWhileNothingElseCan() {
    begin("ruled", "canary: {}");
    assertThat(rollcall.expect(1, "canary promote ruled")).contains("no version to promote");
    api.register("ruled", next, "'version': 'v2'");
    api.awaitCanary("ruled", "RUNNING v1");
    assertThat(rollcall.expect(1, "canary abort ruled v22")).contains("no version v22");

    rollcall.expect(0, "canary abort ruled");
    assertThat(stack.gateway.servedBy("/ruled/")).containsExactly("old");
    api.maintain("ruled", "'service': 'ruled', 'version': 'v1'").expect(409);
    api.delete(Api.path("ruled", "old") + "?wait=50s").expect(200);
    assertThat(stack.gateway.servedBy("/ruled/")).containsExactly("next");
    assertThat(rollcall.expect(0, "canary ruled"))
        .contains("FAILED", "v2, with 100% of the requests");

    api.register("ruled", old, "'version': 'v1'");
    assertThat(api.ids("ruled")).containsExactly("old");
    rollcall.expect(0, "canary promote ruled");
    assertThat(stack.gateway.servedBy("/ruled/")).hasSize(2);
    api.put("/v1/services/ruled/canary/abort?version=v2", "").expect(409);
    api.put("/v1/services/ruled/canary/retry?version=v2", "").expect(409);
    api.delete(Api.path("ruled", "old")).expect(204);
    assertThat(rollcall.expect(3, "canary wait ruled v1 --timeout 0"))
        .contains("no routable instance yet");
  }

  @Test
  void aTcpServiceIsRefusedACanary() {
    api.register("untried", "a", 5432, "'protocol': 'tcp'");

    stack.enforce("untried", "{service: untried, canary: {}}");

    eventually(
        () ->
            assertThat(stack.controller.process().log())
                .contains("The route untried: canary is refused for a tcp"));
    api.get("/v1/services/untried/canary").expect(404);
    stack.enforce("untried", "{service: untried}");
  }

  private void begin(String service, String fields) {
    api.register(service, old, "'version': 'v1'");
    stack.enforce(service, "{service: " + service + ", " + fields + "}");
    api.awaitCanary(service, "STABLE v1");
  }
}
