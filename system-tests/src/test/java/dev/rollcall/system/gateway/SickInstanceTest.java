package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Steady;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.netty.http.client.HttpClient;

/** What callers and operators see of an instance that is listed, and fails its requests. */
class SickInstanceTest {
  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final Gateway gateway = stack.gateway;
  private final List<Backend> backends = new ArrayList<>();

  @AfterEach
  void close() {
    backends.forEach(Backend::close);
  }

  @Test
  void oneThatPassesItsCheckAndAnswers503IsEjectedUntilItsSiblingsLeave() {
    List<Backend> three = start("unwell", 3, "'healthCheck': {'path': '/ready'}");
    three.get(0).answerWith(503);

    try (Steady load = new Steady(100, gateway.url() + "/unwell/")) {
      eventually(() -> assertThat(api.ids("unwell")).containsExactly("1", "2"));
      api.settle();
      load.await(20);
      int failures = load.failures();
      load.await(100);
      assertThat(load.failures()).isEqualTo(failures);
      figure(
          "a sick instance's first failure to its last, " + failures + " in all",
          load.lastFailure());
    }

    assertThat(api.instance("unwell", "0").at("/reasons/0/code").asString()).isEqualTo("EJECTED");
    assertThat(new CommandLine(stack, "").expect(0, "why unwell 0"))
        .containsPattern("gets no traffic. It is ejected: (\\d+) of \\1 tries failed.*status 503")
        .contains("It is ejected until");
    assertThat(api.get("/eureka/apps/UNWELL/0", "Accept", "application/json").body())
        .contains("\"status\":\"DOWN\"");
    assertThat(stack.controller.metric("rollcall_service_routable_instances{service=\"unwell\"}"))
        .isEqualTo(2);
    api.register("unwell", three.get(0), "'healthCheck': {'path': '/ready'}", "'weight': 2");
    api.delete(Api.path("unwell", "1"));
    assertThat(api.ids("unwell")).containsExactly("2");
    api.delete(Api.path("unwell", "2"));
    assertThat(api.ids("unwell")).containsExactly("0");
    eventually(
        () ->
            assertThat(api.story("service=unwell&id=0"))
                .containsSubsequence("ejected", "returned"));
    api.delete(Api.path("unwell", "0"));
    eventually(
        () ->
            assertThat(
                    stack.controller.metric(
                        "rollcall_service_routable_instances{service=\"unwell\"}"))
                .isZero());
  }

  @Test
  void noneIsEjectedIfAllFailOrIfTheDefaultsSayNot() {
    start("all-sick", 3).forEach(each -> each.answerWith(503));
    List.of("tolerated", "control").forEach(service -> start(service, 2).get(0).answerWith(500));
    stack.enforce("tolerated", "{service: tolerated, ejection: false}");

    try (Steady load =
        new Steady(
            150,
            Stream.of("/all-sick/", "/tolerated/", "/control/")
                .map(gateway.url()::concat)
                .toArray(String[]::new))) {
      eventually(() -> assertThat(api.ids("control")).hasSize(1));
      load.await(450);
    }

    assertThat(api.story("service=all-sick")).doesNotContain("ejected");
    assertThat(api.story("service=tolerated")).doesNotContain("ejected");
    stack.declare("control", "{service: control, ejection: off}");
    eventually(() -> assertThat(api.story("service=control")).contains("returned"));
    assertThat(api.events("service=control", "returned").get(0).path("time").asString())
        .as("before its 30 s are up")
        .isLessThan(
            Instant.parse(api.events("service=control", "ejected").get(0).path("time").asString())
                .plusSeconds(29)
                .toString());
  }

  @Test
  void whenHalfAreKilledAtOnceNoGetFailsAndTheyAreEjected() {
    List<Backend> ten = start("halved", 10);

    try (Steady load = new Steady(100, gateway.url() + "/halved/")) {
      load.await(30);
      ten.subList(0, 5).forEach(Backend::close);
      eventually(() -> assertThat(api.ids("halved")).containsExactly("5", "6", "7", "8", "9"));
      load.await(30);
      assertThat(load.failures()).isZero();
    }
  }

  @Test
  void oneThatNeverAnswersFailsNoGetWithRetryOnTimeoutAndIsEjectedWithout() {
    start("patient", 3).get(0).freeze();
    start("impatient", 3).get(0).freeze();
    stack.declare(
        "patient", "{service: patient, timeout: 1s, retry: {onTimeout: true}, ejection: false}");
    stack.enforce("impatient", "{service: impatient, timeout: 1s}");

    try (Steady retried = new Steady(50, gateway.url() + "/patient/");
        Steady plain = new Steady(50, gateway.url() + "/impatient/")) {
      eventually(() -> assertThat(api.ids("impatient")).containsExactly("1", "2"));
      retried.await(30);

      assertThat(retried.failures()).isZero();
      assertThat(plain.failures()).isPositive();
    }
    assertThat(backends.get(0).requests()).isPositive();
    assertThat(api.instance("impatient", "0").at("/ejection/cause").asString())
        .isEqualTo("no answer in time");
  }

  @Test
  void oneThatNeverAnswersIsEjectedThoughCallersGiveUpBeforeTheGatewayDoes() {
    start("abandoned", 2).get(0).freeze();

    Disposable callers =
        Flux.interval(ofMillis(50))
            .onBackpressureDrop()
            .flatMap(
                each ->
                    HttpClient.newConnection()
                        .get()
                        .uri(gateway.url() + "/abandoned/")
                        .response()
                        .timeout(ofSeconds(2))
                        .onErrorComplete())
            .subscribe();
    try {
      eventually(() -> assertThat(api.ids("abandoned")).containsExactly("1"));
    } finally {
      callers.dispose();
    }
  }

  @ParameterizedTest
  @CsvSource({"DELETE, 3", "PUT, 3", "POST, 1", "GET, 10"})
  void aRequestThatEachInstanceDropsReachesFewOfThemIfItChangesAnything(
      String method, int reached) {
    String service = "deadly-" + method;
    List<Backend> ten = start(service, 10);

    Http.Reply reply = gateway.send(method, "/" + service + "/crash", "").expect(502);

    assertThat(ten.stream().mapToInt(Backend::requests).sum()).isEqualTo(reached);
    assertThat(reply.json().path("cause").asString()).isEqualTo("connection-closed");
  }

  @Test
  void the502NamesItsCauseAndRequestAndWhyGivesTheFailures() {
    api.register("refusing", "a", Project.freePort());
    api.settle();

    Http.Reply reply = gateway.get("/refusing/").expect(502);

    assertThat(reply.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(reply.json().path("cause").asString()).isEqualTo("connection-refused");
    assertThat(reply.json().path("requestId").asString())
        .hasSize(32)
        .isEqualTo(reply.header("X-Request-Id"));
    eventually(() -> assertThat(api.traffic("refusing").path("failures")).isNotEmpty());
    assertThat(new CommandLine(stack, "").expect(0, "why refusing a"))
        .contains(
            "is routable. In the last minute, the gateway's tries at it failed: connection refused"
                + " (1).");
    api.delete(Api.path("refusing", "a")).expect(204);
    assertThat(new CommandLine(stack, "").expect(0, "why refusing a"))
        .contains("has left", "connection refused (1)");
  }

  private List<Backend> start(String service, int count, String... fields) {
    List<Backend> started =
        IntStream.range(0, count).mapToObj(id -> new Backend(String.valueOf(id))).toList();
    backends.addAll(started);
    started.forEach(each -> api.register(service, each, fields));
    eventually(() -> assertThat(api.ids(service)).hasSize(count));
    api.settle();
    return started;
  }
}
