package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A service's defaults, pins, and the figures by which a canary is judged. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class CanaryReleaseTest {
  private static final String PINS =
      "pins: [{header: X-Canary, equals: gone, version: v9}, {header: X-Canary, equals: 'a.$b \"c',"
          + " version: v2}, {cookie: my-beta, equals: 1, version: v2}, {header: X-Stable, equals:"
          + " yes, version: v1}]";

  @AutoClose private static Stack stack;
  private static final String EXPORT = "127.0.0.1:" + Project.freePort();

  @AutoClose private final Backend stable = new Backend("stable");
  @AutoClose private final Backend canary = new Backend("canary");

  @BeforeAll
  static void start() {
    stack =
        new Stack(
            List.of(new Etcd()),
            Map.of("GATEWAY_EXPORT_LISTEN", EXPORT),
            "--rollcall.gateway.export-services=true",
            "--rollcall.gateway.traffic-lines-per-second=10000");
  }

  @Test
  void atZeroPercentNoWayInReachesAVersionExceptAPin() {
    register("pay");
    stack.declare("pay-api", "{service: pay, paths: [/api/pay], timeout: 5s}");
    stack.declare("pay-host", "{service: pay, hosts: [pay.example.test]}");
    declareSplit("pay", 0, PINS + ", maxBodySize: 1Ki");

    for (List<String> way :
        List.of(
            List.of(url("/pay/"), "any"),
            List.of(url("/"), "pay.localhost"),
            List.of("http://" + EXPORT, "pay.shop.svc"),
            List.of(url("/api/pay"), "any"),
            List.of(url("/"), "pay.example.test"))) {
      assertThat(servedBy(way, "X-Canary", "gone")).as("%s", way).containsOnly("stable");
      assertThat(servedBy(way, "X-Canary", "aX$b \"c", "Cookie", "not-my-beta=1; my-beta=10"))
          .containsOnly("stable");
      assertThat(servedBy(way, "X-Canary", "a.$b \"c")).containsOnly("canary");
      assertThat(servedBy(way, "Cookie", "a=b; my-beta=1", "X-Stable", "yes"))
          .containsOnly("canary");
    }
    stack.gateway.send("POST", "/pay/", "x".repeat(1025)).expect(413);

    stack.api.delete(Api.path("pay", "stable") + "?wait=50s").expect(200);
    for (String path : List.of("/pay/", "/api/pay")) {
      stack.gateway.fresh(path).expect(503);
      stack.gateway.fresh(path, "Cookie", "my-beta=1").expect(200);
    }
  }

  @Test
  void theMetricsShowEachVersionsShareAndItsOwnErrors() {
    register("shop");
    declareSplit("shop", 10, "ejection: false");
    canary.answerHealthWith(500);

    IntStream.range(0, 1000)
        .forEach(each -> stack.gateway.get(each % 2 == 0 ? "/shop/ready" : "/SHOP/ready"));
    stack.gateway.get("/made-up/").expect(404);

    eventually(
        () ->
            assertThat(requests("shop", "v1", 200) + requests("shop", "v2", 500)).isEqualTo(1000));
    assertThat(requests("shop", "v2", 500)).isBetween(55.0, 150.0);
    assertThat(
            stack.controller.metric(
                "rollcall_gateway_request_seconds_count{service=\"shop\",version=\"v2\"}"))
        .isEqualTo(requests("shop", "v2", 500));
    eventually(() -> assertThat(requests("", "", 404)).isPositive());
    assertThat(stack.controller.api().get("/actuator/prometheus").body())
        .doesNotContain("made-up", "SHOP");
  }

  @Test
  void aSplitThatOtherWaysInBypassIsPointedOut() {
    stack.declare(
        "leaky", "{service: leaky, paths: [/leak], split: [{version: v1, percent: 100}]}");

    eventually(
        () ->
            assertThat(stack.controller.process().log())
                .contains(
                    "The route leaky is in force. Callers that use the name leaky bypass its"
                        + " split"));
  }

  @Test
  @Order(Integer.MAX_VALUE) // It leaves the stack with no controller.
  void aboveTheSetRateRequestsAreSampledButNotErrorsAndNoneNeedsTheController() {
    stack.api.register("busy", stable);
    stack.api.settle();
    stack.controller.process().kill();
    try (Load load = stack.gateway.load("/busy/");
        Server sampling = stack.newController("--rollcall.gateway.traffic-lines-per-second=10")) {
      load.assertNoFailure();
      eventually(
          () -> assertThat(stack.file()).containsPattern("rollcall_sample \\{ [\\d.]+% 10+;"));
      stack.api.settle();
      stable.answerHealthWith(500);
      IntStream.range(0, 7).forEach(each -> stack.gateway.get("/busy/ready").expect(500));
      double counted = requests(sampling, "busy", "", 200);
      int served = stable.requests();
      IntStream.range(0, 5000).parallel().forEach(each -> stack.gateway.get("/busy/").expect(200));

      eventually(() -> assertThat(requests(sampling, "busy", "", 500)).isEqualTo(7));
      assertThat((requests(sampling, "busy", "", 200) - counted) / (stable.requests() - served))
          .isBetween(0.3, 3.0);
      sampling.process().kill();
      load.assertNoFailure();
    }
  }

  private void register(String service) {
    stack.api.register(service, stable, "'version': 'v1'");
    stack.api.register(service, canary, "'version': 'v2'");
  }

  private static void declareSplit(String service, int percent, String more) {
    stack.declare(
        service,
        "{service: %s, split: [{version: v1, percent: %d}, {version: v2, percent: %d}], %s}"
            .formatted(service, 100 - percent, percent, more));
    eventually(() -> assertThat(stack.file()).containsPattern("(route|share0)." + service + " "));
    stack.api.settle();
  }

  private static String url(String path) {
    return stack.gateway.url() + path;
  }

  /** A way in is a URL and a host. */
  private static List<String> servedBy(List<String> way, String... headers) {
    String[] all =
        Stream.concat(Stream.of("Host", way.get(1)), Stream.of(headers)).toArray(String[]::new);
    return IntStream.range(0, 10)
        .mapToObj(
            each ->
                new Http(way.get(0)).get("", all).expect(200).json().path("instance").asString())
        .toList();
  }

  private static double requests(String service, String version, int code) {
    return requests(stack.controller, service, version, code);
  }

  private static double requests(Server controller, String service, String version, int code) {
    return controller.metric(
        "rollcall_gateway_requests_total{code=\"%d\",service=\"%s\",version=\"%s\"}"
            .formatted(code, service, version));
  }
}
