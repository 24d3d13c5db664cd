package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Beating;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Lookups;
import dev.rollcall.system.rig.Relay;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.TokenFile;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Instances that are well lose their way to the registry. Enough others stay in touch, so that the
 * silent ones are never most of the fleet.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SilenceTest {
  private static final Duration TTL = ofSeconds(10);
  private static final Map<String, Integer> SIZES =
      Map.of("cut", 4, "refused", 2, "reused", 3, "others", 12);
  private static final TokenFile TOKENS = new TokenFile("refused");
  private static final Map<String, List<Beating>> services = new HashMap<>();

  @AutoClose private static Stack stack;
  @AutoClose private static Relay proxy;
  private static Api api;

  @BeforeAll
  static void start() {
    stack = new Stack(TOKENS);
    api = stack.api;
    proxy = new Relay(api.url());
    // Staggered, so that the first lease of a service ends as its last heartbeat becomes overdue.
    Flux.fromIterable(SIZES.keySet())
        .flatMap(
            service ->
                Flux.interval(Duration.ZERO, TTL.dividedBy(2L * SIZES.get(service)))
                    .take(SIZES.get(service))
                    .publishOn(Schedulers.boundedElastic())
                    .map(number -> join(service, service + number))
                    .collectList()
                    .map(all -> Map.entry(service, all)))
        .toIterable()
        .forEach(each -> services.put(each.getKey(), each.getValue()));
    api.register("sharing", services.get("reused").get(1).backend);
    throughout(TTL.dividedBy(2).plusSeconds(1), () -> assertThat(api.kept("cut")).isEmpty());
  }

  @AfterAll
  static void stop() {
    services.values().forEach(instances -> instances.forEach(Beating::close));
  }

  @Test
  @Order(1)
  void servicesThatAreCutOffOrRefusedAreKeptWhileThoseSilentAloneLeave() {
    api.put(Api.path("reused", "reused2") + "/override", "{\"status\": \"OUT_OF_SERVICE\"}")
        .expect(200);
    try (Load cut = stack.gateway.load("/cut/");
        Load refused = stack.gateway.load("/refused/");
        Lookups cutLookups = new Lookups(api, "cut", 4);
        Lookups refusedLookups = new Lookups(api, "refused", 2)) {
      proxy.cut();
      TOKENS.remove(List.of("refused"));
      Beating alone = services.get("others").get(0);
      alone.fallSilent();
      eventually(() -> assertThat(stack.file()).doesNotContain("# " + alone.id()));
      figure(
          "last heartbeat of one that is silent alone to out of the file",
          alone.sinceLastHeartbeat());

      eventually(() -> assertThat(stack.controller.metric("rollcall_instances_kept")).isEqualTo(9));
      throughout(ofSeconds(Scale.of(2, 60)), () -> assertThat(api.kept("cut")).hasSize(4));

      List.of(cut, refused).forEach(Load::assertNoFailure);
      List.of(cutLookups, refusedLookups).forEach(Lookups::assertNoGap);
    }
    assertThat(api.get(Api.path("cut", "cut0")).json().path("keptFor").asString())
        .isEqualTo("SERVICE");
    assertThat(Instant.parse(api.get(Api.path("cut", "cut0")).json().path("keptUntil").asString()))
        .isBetween(Instant.now().plus(ofMinutes(10)), Instant.now().plus(ofMinutes(16)));
    assertThat(api.story("service=cut")).as("one event for the service").containsOnlyOnce("kept");
    assertThat(api.ids("reused"))
        .as("with its override, a kept instance is not routable")
        .doesNotContain("reused2");
    assertThat(stack.registry.process().log().lines())
        .as("one line a minute")
        .filteredOn(line -> line.contains("need the scope \"write.refused\""))
        .hasSizeBetween(1, Scale.of(1, 2));
  }

  @Test
  @Order(2)
  void aKeptInstanceLeavesWhenItFreezesIsDeletedOrLosesItsAddress() {
    services.get("cut").get(0).backend.freeze();
    api.delete(Api.path("cut", "cut1")).expect(204);
    api.register("usurper", services.get("reused").get(0).backend);

    figure(
        "a kept instance's freeze to out of nginx",
        eventually(() -> assertThat(stack.file()).doesNotContain("# cut0")));

    assertThat(api.ids("cut")).containsExactly("cut2", "cut3");
    assertThat(api.kept("reused")).containsExactly("reused1", "reused2");
  }

  @Test
  @Order(3)
  void aHeartbeatEndsKeepingAndAPutCannotBeginIt() {
    services.get("cut").get(0).close();
    proxy.mend();
    TOKENS.add(List.of("refused"));

    eventually(() -> assertThat(stack.registry.metric("rollcall_instances_kept")).isZero());

    assertThat(api.ids("refused")).hasSize(2);
    assertThat(api.register("claims", "a", 80, "'kept': true").json().path("kept").asBoolean(true))
        .isFalse();
    eventually(() -> assertThat(stack.controller.metric("rollcall_guard_active")).isZero());
  }

  private static Beating join(String service, String id) {
    String url = Set.of("cut", "reused").contains(service) ? proxy.url() : api.url();
    return new Beating(
        service,
        id,
        List.of(url),
        service.equals("refused") ? TokenFile.of(service) : TokenFile.ADMIN);
  }
}
