package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

@Tag("long")
class PublishingTest {
  /** Counting puts the leader's address and the rate of requests into the file. */
  private static final String NO_COUNTING = "--rollcall.gateway.traffic-metrics=false";

  @AutoClose private static Stack stack;
  @AutoClose private final Backend backend = new Backend("a");

  @BeforeAll
  static void startWithNothingRegistered() {
    stack = new Stack(List.of(new Etcd()), NO_COUNTING);
    stack.gateway.fresh("/anything/").expect(404);
  }

  @Test
  void heartbeatsAndRepeatedRegistrationsRewriteNoRecordAndNoFile() {
    stack.api.register("steady", backend);
    stack.api.settle();
    String file = stack.file();
    List<JsonNode> keys = stack.etcd.keys("steady");
    String tag = stack.api.get("/v1/services/steady/instances").header("ETag");
    assertThat(stack.api.get(Api.path("steady", "a")).json().get("lastHeartbeat").isNull())
        .isTrue();

    IntStream.range(0, 200)
        .parallel()
        .forEach(
            each -> {
              stack.api.heartbeat("steady", "a").expect(204);
              stack.api.register("steady", backend).expect(200);
            });

    assertThat(stack.etcd.keys("steady")).isEqualTo(keys).noneMatch(key -> key.has("lease"));
    assertThat(stack.api.get("/v1/services/steady/instances").header("ETag")).isEqualTo(tag);
    assertThat(
            Instant.parse(
                stack.api.get(Api.path("steady", "a")).json().path("lastHeartbeat").asString()))
        .isInThePast();
    assertThat(stack.file()).isEqualTo(file);
  }

  @Test
  void racingRegistrationsOfOneIdAllSucceedAndMakeOneInstance() {

    Flux.range(0, 60)
        .flatMap(
            each ->
                Mono.fromRunnable(
                        () ->
                            stack.api.register(
                                "raced", "a", 80, "'ttlSeconds': " + (1000 + each % 3)))
                    .subscribeOn(Schedulers.boundedElastic()),
            4)
        .blockLast();

    assertThat(stack.api.story("service=raced")).containsOnlyOnce("registered");
    stack.api.heartbeat("raced", "a").expect(204);
  }

  @Test
  void aSecondControllerStandsByAndTakesOverWithoutAReload() {
    stack.api.register("handed-over", backend);
    stack.api.settle();
    String file = stack.file();

    try (Server second = stack.newController(NO_COUNTING).awaitReady()) {
      assertThat(second.metric("rollcall_controller_leader")).isZero();
      stack.controller.process().kill();
      stack.api.settle();
      assertThat(second.metric("rollcall_controller_leader")).isOne();
      assertThat(stack.file()).isEqualTo(file);
    } finally {
      stack.controller.process().kill();
      stack.controller.process().start();
    }
    stack.api.settle();
    assertThat(stack.file()).isEqualTo(file);
    eventually(
        () -> assertThat(stack.api.get("/v1/gateways").json().path("controllers")).hasSize(1));
  }

  @Test
  void aFailedPublishIsRetriedThoughNothingElseChanges() throws IOException {
    Path obstacle = Files.createDirectory(stack.upstreams.resolve(".draft"));
    stack.api.register("retried", backend);
    eventually(
        () ->
            assertThat(stack.controller.metric("rollcall_publication_failures_total"))
                .isPositive());
    stack.gateway.fresh("/retried/").expect(404);

    Files.delete(obstacle);
    eventually(() -> stack.gateway.fresh("/retried/").expect(200));
  }

  @Test
  void aBurstMergesIntoFewReloadsWhileAWebSocketLivesOn() {
    stack.api.register("sockets", backend);
    stack.api.settle();
    Queue<String> echoes = new ConcurrentLinkedQueue<>();
    WebSocket socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .buildAsync(
                URI.create(stack.gateway.url().replace("http", "ws") + "/sockets/socket"),
                new WebSocket.Listener() {
                  @Override
                  public CompletionStage<?> onText(
                      WebSocket from, CharSequence text, boolean last) {
                    echoes.add(text.toString());
                    return WebSocket.Listener.super.onText(from, text, last);
                  }
                })
            .join();
    double before = stack.controller.metric("rollcall_publications_total");

    Set<Long> served = new HashSet<>();
    Duration took =
        timed(
            () ->
                Flux.interval(ofMillis(50))
                    .take(Scale.of(120, 200))
                    .onBackpressureBuffer()
                    .toIterable()
                    .forEach(
                        change -> {
                          stack.api.register("flapping", "a", 1000 + change.intValue());
                          served.add(stack.gateway.generation());
                        }));

    assertThat(stack.controller.metric("rollcall_publications_total") - before)
        .isLessThanOrEqualTo(took.toMillis() / 200.0 + 2);
    assertThat(served).as("files served while the changes went on").hasSizeGreaterThan(3);
    socket.sendText("still here", true).join();
    eventually(() -> assertThat(echoes).containsExactly("still here"));
    eventually(() -> assertThat(stack.gateway.workers()).isEqualTo(3));
    socket.abort();
  }
}
