package dev.rollcall.system.operations;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.TokenFile;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** Two replicas on one etcd, with tokens and small bounds. */
@Tag("long")
class HistoryTest {
  private static final int MAX_EVENTS = Scale.of(300, 20_000);
  private static final TokenFile TOKENS = new TokenFile("pay");

  @AutoClose
  private static final Etcd etcd =
      new Etcd("--auto-compaction-mode", "periodic", "--auto-compaction-retention", "20s");

  @AutoClose private static final Server one = replica();
  @AutoClose private static final Server two = replica();

  private final Api first = TokenFile.asAdmin(one.awaitReady().url());
  private final Api second = TokenFile.asAdmin(two.awaitReady().url());

  @Test
  void afterARestartOfEverythingEitherReplicaTellsAnExpiryFromADelete() {
    Api team = TokenFile.as("pay", one.url());
    team.register("pay", "crashed", 80, "'ttlSeconds': 2");
    team.register("pay", "stopped", 80);
    second.put(Api.path("pay", "stopped") + "/override", "{\"status\": \"DOWN\"}").expect(200);
    eventually(() -> assertThat(second.story("id=crashed")).contains("expired"));
    team.register("pay", "unseen", 80, "'ttlSeconds': 4");
    team.delete(Api.path("pay", "stopped")).expect(204);

    one.process().kill();
    two.process().kill();
    etcd.process().kill();
    etcd.process().start();

    one.process().start();
    two.process().start();

    for (Api replica : List.of(first, second)) {
      eventually(
          () ->
              assertThat(replica.story("service=PAY&id=unseen"))
                  .containsExactly("registered write.pay", "expired"));
      assertThat(replica.story("service=pay&id=crashed"))
          .containsExactly("registered write.pay", "expired");
      assertThat(replica.story("service=pay&id=stopped"))
          .containsExactly("registered write.pay", "overridden admin", "deregistered write.pay");
    }
    assertThat(first.events("service=pay")).isEqualTo(second.events("service=pay"));
    assertThat(etcd.ctl("get", "--prefix", "/rollcall/"))
        .doesNotContain(TokenFile.of("pay"), TokenFile.ADMIN);
  }

  @Test
  void eurekasWritesHaveTheirActorAndRepeatsHaveNoEvent() {
    Eureka eureka = new Eureka(one.url(), "Authorization", "Bearer " + TokenFile.ADMIN);
    eureka.register(Eureka.instance("legacy", "a", 80)).expect(204);
    eureka.register(Eureka.instance("legacy", "a", 80)).expect(204);
    first.put("/eureka/apps/LEGACY/a", "").expect(200);
    first.delete("/eureka/apps/LEGACY/a").expect(200);
    first.delete(Api.path("legacy", "a")).expect(204);

    throughout(
        ofSeconds(1),
        () ->
            assertThat(second.story("service=legacy"))
                .containsExactly("registered admin", "deregistered admin"));
  }

  @Test
  void aCursorGoesOnAtAnyReplica() {
    IntStream.range(0, 5).forEach(number -> first.register("paged", "p" + number, 80));

    JsonNode page = first.get("/v1/events?service=paged&limit=3").json();
    first.register("paged", "later", 80);
    JsonNode rest =
        second
            .get("/v1/events?service=paged&limit=3&cursor=" + page.path("cursor").asString())
            .json();

    assertThat(page.findValuesAsString("id")).containsExactly("p4", "p3", "p2");
    assertThat(rest.findValuesAsString("id")).containsExactly("p1", "p0");
    assertThat(rest.has("cursor")).isFalse();
    assertThat(first.get("/v1/events?cursor=x").expect(400).body()).contains("cursor");
    assertThat(first.get("/v1/events?servce=paged").expect(400).body()).contains("servce");
  }

  /** In full, this makes a million events. */
  @Test
  void neitherAFlapperNorAFloodPushesOutTheRestOrPassesTheBound() {
    first.register("quiet", "a", 80);
    List<JsonNode> before = first.events("limit=1000");

    Instant end = Instant.now().plusSeconds(Scale.of(0, 600));
    for (int flap = 0; flap < 150 || Instant.now().isBefore(end); flap++) {
      first.register("flapping", "a", 80, "'weight': " + flap % 2);
    }
    eventually(() -> assertThat(second.events("service=flapping&limit=1000")).hasSize(100));
    assertThat(second.events("limit=1000")).containsAll(before);

    int instances = Scale.of(100, 5000);
    Flux.range(0, Scale.of(600, 1_000_000))
        .flatMap(
            number ->
                Mono.fromCallable(
                        () ->
                            first.register(
                                "flood-" + number % instances / 10,
                                "f" + number % instances,
                                1 + number / instances))
                    .subscribeOn(Schedulers.boundedElastic()),
            20)
        .blockLast();
    eventually(() -> assertThat(stored().path("count").asInt()).isEqualTo(MAX_EVENTS));
    int bytes =
        stored()
            .path("kvs")
            .valueStream()
            .mapToInt(
                each ->
                    each.path("key").binaryValue().length + each.path("value").binaryValue().length)
            .sum();
    System.out.println(
        "FIGURE history after the flood: " + MAX_EVENTS + " keys, " + bytes + " bytes");
    assertThat(bytes).isLessThan(8 << 20);
    assertThat(second.story("service=quiet")).containsExactly("registered admin");
    etcd.ctl("del", "--prefix", "/rollcall/history/");
  }

  private static JsonNode stored() {
    return Http.JSON.readTree(etcd.ctl("get", "--prefix", "/rollcall/history/", "-w", "json"));
  }

  private static Server replica() {
    return Server.registry(
        etcd.url(), TOKENS.option(), "--rollcall.history.max-events=" + MAX_EVENTS);
  }
}
