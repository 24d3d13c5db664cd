package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.ShopRoutes;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DeclaredRoutesTest {
  private final Stack stack = Stack.shared();
  @AutoClose private final Backend one = new Backend("one");

  @Test
  void theLongestPrefixWinsOnSegmentBoundaries() {
    stack.api.register("client-service", one);
    Project.write(
        stack.routes.resolve("shop.yaml"), Project.read(ShopRoutes.FILE).replace("\n", "\r\n"));

    eventually(() -> ShopRoutes.assertServedAt(stack.gateway.url()));
    stack.gateway.fresh("/sms-router-service/").expect(503);
  }

  @Test
  void stripsThePrefixMatchesHostsAndAppliesLimits() {
    stack.api.register("options", one);
    stack.declare(
        "stripped",
        "{service: options, paths: [/v1.0/**], stripPrefix: true, maxBodySize: 1Ki, timeout:"
            + " 300ms}");
    stack.declare("hosted", "{service: options, hosts: [Hosted.Test]}");
    eventually(() -> stack.gateway.fresh("/anything", "Host", "hosted.test:8000").expect(200));

    assertThat(stack.gateway.fresh("/v1.0/a%2Fb?c=%26").body())
        .contains("\"path\":\"/a%2Fb?c=%26\"", "\"x-forwarded-prefix\":\"/v1.0\"");
    assertThat(stack.gateway.fresh("/v1.0", "Host", "hosted.test").json().path("path").asString())
        .isEqualTo("/");
    stack.gateway.fresh("/anything").expect(404);
    eventually(() -> stack.gateway.send("POST", "/v1.0/", "x".repeat(1025)).expect(413));
    one.answerHealthWith(0);
    stack.gateway.fresh("/v1.0/ready").expect(504);
  }

  @Test
  void aSplitHoldsWhateverTheReplicaCountsAndChangesUnderLoad() {
    try (Backend two = new Backend("two")) {
      stack.api.register("canary", one, "'version': '1.10'");
      List.of("a", "b", "c")
          .forEach(id -> stack.api.register("canary", id, two.port(), "'version': 'v2'"));
      declareSplit(90);
      eventually(() -> stack.gateway.fresh("/split").expect(200));
      stack.api.settle();

      int before = two.requests();
      IntStream.range(0, 5000).parallel().forEach(each -> stack.gateway.get("/split").expect(200));
      assertThat(two.requests() - before).isBetween(400, 600);

      stack.gateway.assumeLosslessReloads();
      try (Load load = new Load(stack.gateway.url() + "/split")) {
        declareSplit(0);
        eventually(() -> assertThat(stack.gateway.servedBy("/split")).containsExactly("two"));
        declareSplit(50);
        eventually(() -> assertThat(stack.gateway.servedBy("/split")).hasSize(2));
        List.of("a", "b", "c").forEach(id -> stack.api.delete(Api.path("canary", id)));
        eventually(() -> assertThat(stack.gateway.servedBy("/split")).containsExactly("one"));
        load.assertNoFailure();
      }
    }
  }

  @Test
  void prefersAZoneUntilItFailsAndCanPinACaller() {
    Backend near = new Backend("near");
    stack.api.register("spread", one, "'zone': 'west'");
    stack.api.register("spread", near, "'zone': 'east'");
    stack.declare("pinned", "{service: spread, paths: [/pinned], balance: ClientAddressHash}");
    stack.declare(
        "spread",
        "{service: spread, paths: [/near], preferZone: east, balance: least-connections}");

    eventually(() -> assertThat(stack.gateway.servedBy("/near")).containsExactly("near"));
    assertThat(stack.gateway.servedBy("/pinned")).hasSize(1);
    near.close();
    assertThat(stack.gateway.servedBy("/near")).containsExactly("one");
  }

  @Test
  void aBrokenFileIsReportedAndItsLastGoodVersionStays() {
    stack.api.register("resilient", one);
    stack.declare("kept", "{service: resilient, paths: [/kept]}");
    eventually(() -> stack.gateway.fresh("/kept").expect(200));

    Project.write(stack.routes.resolve("kept.yaml"), "kind: ServiceRoute\nspec: a: b\n");
    stack.declare("a-rival", "{service: absent, paths: [/kept/**]}");
    eventually(
        () ->
            assertThat(stack.controller.process().log())
                .contains("kept.yaml line 2", "a-rival is left out. The older route kept"));
    stack.api.settle();

    stack.gateway.fresh("/kept").expect(200);
    assertThat(stack.controller.metric("rollcall_route_problems")).isEqualTo(2);
  }

  private void declareSplit(int first) {
    stack.declare(
        "split",
        "{service: canary, paths: [/split], split: [{version: 1.10, percent: %d}, {version: v2, percent: '%d'}]}"
            .formatted(first, 100 - first));
  }
}
