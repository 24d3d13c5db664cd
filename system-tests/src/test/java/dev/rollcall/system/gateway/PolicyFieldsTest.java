package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The fields by which a route retries, sticks, limits, allows origins and warms up. */
class PolicyFieldsTest {
  private static final String APP = "https://app.example.com";

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final Gateway gateway = stack.gateway;

  @AutoClose private final Backend one = new Backend("one");
  @AutoClose private final Backend two = new Backend("two");
  @AutoClose private final Backend three = new Backend("three");

  @Test
  void retryGoesOnAfterItsStatusesForAsManyTriesAndNeverRepeatsAPost() {
    List<Backend> all = List.of(one, two, three);
    all.forEach(each -> api.register("retried", each));
    stack.enforce(
        "retried",
        "{service: retried, retry: {tries: 2, statuses: [502, '503']}, ejection: false}");
    IntSupplier tries = () -> all.stream().mapToInt(Backend::requests).sum();

    all.forEach(each -> each.answerWith(503));
    gateway.get("/retried/").expect(503);
    assertThat(tries.getAsInt()).isEqualTo(2);
    gateway.send("POST", "/retried/", "{}").expect(503);
    assertThat(tries.getAsInt()).isEqualTo(3);
    all.forEach(each -> each.answerWith(500));
    gateway.get("/retried/").expect(500);
    assertThat(tries.getAsInt()).isEqualTo(4);

    all.forEach(each -> each.answerWith(each.equals(one) ? 503 : 200));
    assertThat(gateway.servedBy("/retried/")).containsOnly("two", "three");
  }

  @Test
  void aCookieKeepsACallerWithItsInstanceFromTheFirstRequestAndWhileOthersLeave() {
    List.of(one, two, three).forEach(each -> api.register("sticky", each));
    stack.enforce("sticky", "{service: sticky, balance: cookie}");
    Map<String, String> instances = new HashMap<>();

    for (int caller = 0; caller < 60; caller++) {
      Http.Reply first = gateway.get("/sticky/");
      assertThat(first.header("Set-Cookie")).endsWith("; Path=/; HttpOnly; SameSite=Lax");
      instances.put(
          first.header("Set-Cookie").replaceFirst(";.*", ""),
          first.json().path("instance").asString());
    }
    assertThat(instances.values()).containsOnly("one", "two", "three");
    api.delete(Api.path("sticky", "three") + "?wait=50s").expect(200);

    instances.forEach(
        (cookie, instance) -> {
          Http.Reply later = gateway.get("/sticky/", "Cookie", "a=b; " + cookie).expect(200);
          assertThat(later.header("Set-Cookie")).isNull();
          assertThat(instance).isIn(later.json().path("instance").asString(), "three");
        });
    assertThat(gateway.get("/unheard-of").header("Set-Cookie")).isNull();
  }

  @Test
  void aRateLimitCountsByHeaderOrElseByCallerOverEveryWayInAndAcrossReloads() {
    api.register("limited", one);
    api.register("unlimited", one);
    stack.declare("limited-api", "{service: limited, paths: [/api/limited]}");
    stack.declare(
        "limited-apart", "{service: limited, paths: [/apart], rateLimit: {perSecond: 1000}}");
    stack.enforce(
        "limited", "{service: limited, rateLimit: {perSecond: 1, burst: 30, header: X-Api-Key}}");
    String key = "k".repeat(3000);

    assertThat(passedUntilRefused(() -> gateway.get("/limited/", "X-Api-Key", key + 1)))
        .isGreaterThan(30);
    api.register("limited", two);
    api.settle();

    assertThat(passedUntilRefused(() -> gateway.get("/api/limited", "X-Api-Key", key + 1)))
        .isLessThan(30);
    assertThat(passedUntilRefused(() -> gateway.get("/limited/", "X-Api-Key", key + 2)))
        .isGreaterThan(30);
    assertThat(passedUntilRefused(() -> gateway.get("/limited/", "X-Api-Key", "127.0.0.1")))
        .isGreaterThan(30);
    assertThat(passedUntilRefused(() -> gateway.get("/limited/"))).isGreaterThan(30);
    assertThat(new Wire("127.0.0.2", gateway.url()).get("/limited/")).startsWith("HTTP/1.1 200");
    gateway.get("/apart").expect(200);
    gateway.get("/unlimited/").expect(200);
  }

  @Test
  void corsAnswersPreflightsAndMarksEveryAnswerForItsOriginsAlone() {
    api.register("shared", one);
    api.register("unshared", one);
    stack.declare("open-to-all", "{service: open-to-all, cors: {origins: '*'}}");
    stack.enforce(
        "shared",
        "{service: shared, maxBodySize: 1, cors: {origins: ['https://App.example.com:443/',"
            + " 'https://*.shop.test'], credentials: true}}");

    assertThat(preflight("/shared/", APP).expect(204).headers().map())
        .containsEntry("Access-Control-Allow-Origin", List.of(APP))
        .containsEntry("Access-Control-Allow-Credentials", List.of("true"))
        .containsEntry("Access-Control-Allow-Methods", List.of("PUT"))
        .containsEntry("Access-Control-Allow-Headers", List.of("authorization"));
    preflight("/shared/", "https://a.b.shop.test").expect(204);
    for (String stranger :
        List.of(
            APP + ".evil.test",
            "https://appxexample.com",
            "https://shop.test",
            "http://app.example.com",
            "null")) {
      assertThat(allowed(preflight("/shared/", stranger).expect(403))).isEmpty();
      assertThat(
              allowed(
                  gateway.get(
                      "/shared/header",
                      "Origin",
                      stranger,
                      "Answer-With",
                      "Access-Control-Allow-Origin: *")))
          .isEmpty();
    }
    assertThat(one.requests()).isEqualTo(5);

    Http.Reply reply =
        gateway.get(
            "/shared/header", "Origin", APP, "Answer-With", "Access-Control-Allow-Origin: *");
    assertThat(allowed(reply)).containsExactly(APP);
    assertThat(reply.header("Vary")).isEqualTo("Origin");
    assertThat(allowed(gateway.send("PUT", "/shared/", "long", "Origin", APP).expect(413)))
        .containsExactly(APP);
    assertThat(allowed(gateway.get("/open-to-all/", "Origin", APP).expect(503)))
        .containsExactly("*");
    assertThat(allowed(preflight("/unshared/", APP).expect(200))).isEmpty();
    gateway.send("OPTIONS", "/shared/", "", "Origin", APP).expect(200);
  }

  @Test
  void aNewInstanceGetsItsShareInSteps() {
    api.register("warming", one);
    stack.enforce("warming", "{service: warming, slowStart: 1h}");

    api.register("warming", two);
    api.settle();
    IntStream.range(0, 440).forEach(each -> gateway.get("/warming/").expect(200));
    assertThat(two.requests()).as("a tenth of the weight").isBetween(10, 80);

    stack.declare("warming", "{service: warming, slowStart: 4s}");
    api.register("warming", three);
    eventually(
        () ->
            assertThat(stack.file())
                .containsPattern("# service warming\n.*\n( +server \\S+ max_fails=0.*\n){3}"));
  }

  @Test
  void aCookiesPathGetsThePrefixBackAsARedirectDoes() {
    api.register("baking", one);
    stack.enforce(
        "baking",
        "{service: baking, paths: [/api/baking], stripPrefix: true, rewriteRedirects: true}");

    Map.of(
            "/app",
            "/api/baking/app",
            "/",
            "/",
            "/api/baking",
            "/api/baking",
            "/api/bakingx",
            "/api/baking/api/bakingx")
        .forEach(
            (given, expected) ->
                assertThat(
                        gateway
                            .get(
                                "/api/baking/header",
                                "Answer-With",
                                "Set-Cookie: a=b; Path=" + given + "; HttpOnly")
                            .header("Set-Cookie"))
                    .isEqualTo("a=b; Path=" + expected + "; HttpOnly"));
  }

  private Http.Reply preflight(String path, String origin) {
    return gateway.send(
        "OPTIONS",
        path,
        "",
        "Origin",
        origin,
        "Access-Control-Request-Method",
        "PUT",
        "Access-Control-Request-Headers",
        "authorization");
  }

  private static List<String> allowed(Http.Reply reply) {
    return reply.headers().allValues("Access-Control-Allow-Origin");
  }

  private static int passedUntilRefused(Supplier<Http.Reply> request) {
    for (int passed = 0; passed < 200; passed++) {
      Http.Reply reply = request.get();
      if (reply.status() != 200) {
        assertThat(reply.expect(429).json().path("cause").asString()).isEqualTo("rate-limited");
        assertThat(reply.header("Retry-After")).isEqualTo("1");
        return passed;
      }
    }
    throw new AssertionError("None was refused");
  }
}
