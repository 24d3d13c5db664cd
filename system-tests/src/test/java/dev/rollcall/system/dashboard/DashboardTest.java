package dev.rollcall.system.dashboard;

import static dev.rollcall.system.dashboard.Browser.card;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** What the dashboard shows. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class DashboardTest {
  private static final int FLEET_SERVICE_SIZE = Scale.of(4, 10);

  @AutoClose private static Browser browser;
  @AutoClose private static Stack stack;

  @BeforeAll
  static void start() {
    browser = new Browser();
    stack = new Stack();
  }

  @Test
  @Order(1)
  void anEmptyRegistryLeadsFromTheOfferedCommandToHeartbeatsAndAFirstRequest() {
    open("");
    browser.awaitText("#empty", "Nothing is registered yet");
    browser.screenshot("empty");

    Shell.run("sh", "-c", browser.find("#register-command").getText());

    browser.awaitText(card("one"), "127.0.0.1:8080", "routes to it");
    browser.awaitText("#empty", "Next steps", "/hello/instances/one/heartbeat", ":8000/hello/");
    assertThat(browser.consoleErrors()).isEmpty();
  }

  @Test
  @Order(2)
  void anInstanceWhoseLeaseEndsSaysWhenAndWhyAlsoAfterAReload() {
    stack.api.register("brief", "a", 80);
    open("service=brief");
    browser.awaitText(card("a"), "routes to it");

    stack.api.register("brief", "a", 80, "'ttlSeconds': 2");

    browser.awaitText(card("a"), "It expired at", "No heartbeat came within its TTL of 2 s");
    browser.reload();
    browser.awaitText(card("a"), "It expired at", "No heartbeat came within its TTL of 2 s");
    browser.awaitText("#changes", "a registered", "a expired");
  }

  @Test
  @Order(2)
  void theFirstViewNamesWhatIsWrongUntilItIsMended() {
    stack.api.register("healthy", "a", 80);
    stack.api.register("unready", "a", 80, "'status': 'DOWN'");
    stack.declare("absent", "{service: absent, paths: [/absent]}");
    stack.declare("typo", "{service: healthy, timeuot: 5s}");
    open("");

    browser.awaitText("#overview", "to look at", "typo.yaml line", "timeuot is not a known field");
    eventually(() -> assertThat(overviewOf("absent")).contains("no instance"));
    assertThat(overviewOf("unready")).contains("no routable instance", "1 down");
    assertThat(browser.find("#overview").getText()).doesNotContain("healthy");
    browser.atEachWidth("overview", () -> {});

    stack.declare("typo", "{service: healthy, timeout: 5s}");
    stack.api.register("absent", "a", 80);
    eventually(
        () ->
            assertThat(browser.find("#overview").getText()).doesNotContain("typo.yaml", "absent"));
  }

  @Test
  @Order(2)
  void aPoolThatIsGoneHoldsUpOnlyTheCardsOfItsOwnServices() {
    stack.etcd.put(
        "/rollcall/v1/pools/other/public",
        """
        {"epoch": "gone", "confirmed": 1, "publishedGeneration": 1, "services": ["outer-*"],
         "gateways": [{"name": "far", "reachable": true, "generation": 1, "reached": 1}]}
        """);
    try {
      stack.api.register("outer-shop", "a", 80, "'status': 'DOWN'");
      stack.api.register("inner-shop", "a", 80, "'status': 'DOWN'");

      open("service=outer-shop");
      browser.awaitText(card("a"), "Pending", "rollcall gateways forget other public");
      browser.awaitText("#gateways", "far (pool public of other)", "unknown", "current");
      browser.screenshot("pools");
      open("service=inner-shop");
      browser.awaitText(card("a"), "sends nothing");
    } finally {
      stack.api.delete("/v1/gateways?installation=other").expect(204);
    }
  }

  @Test
  @Order(2)
  void aCardGivesFailedTriesAndAnEjectionWithItsCounts() {
    try (Backend well = new Backend("well")) {
      stack.api.register("failing", "refusing", Project.freePort());
      stack.api.settle();
      stack.gateway.fresh("/failing/").expect(502);
      open("service=failing");
      browser.awaitText(card("refusing"), "routes to it", "connection refused (1)");

      stack.api.register("failing", well);
      stack.api.settle();
      stack.gateway.servedBy("/failing/");

      browser.awaitText(card("refusing"), "ejected", "tries failed while other instances answered");
      browser.awaitText("#changes", "refusing ejected");
      browser.screenshot("ejected");
      open("");
      eventually(() -> assertThat(overviewOf("failing")).contains("1 ejected", "% errors in"));
    }
  }

  @Test
  @Order(2)
  void healthMaintenanceRoutesAndRequestsAreShown() {
    try (Backend sick = new Backend("sick");
        Backend well = new Backend("well")) {
      sick.answerHealthWith(503);
      stack.api.register(
          "shown",
          sick,
          "'healthCheck': {'path': '/ready', 'threshold': 1, 'intervalSeconds': 10}");
      stack.api.register("shown", well, "'version': 'v1'");
      stack.api.register("shown", "patched", 80, "'version': 'v0'");
      stack
          .api
          .maintain(
              "old?wait=50s", "'service': 'shown', 'version': 'v0', 'reason': '<b>bad</b> build'")
          .expect(200);
      stack.declare(
          "shown", "{service: shown, paths: [/front], split: [{version: v1, percent: 100}]}");
      eventually(() -> stack.gateway.fresh("/front/").expect(200));
      open("service=shown");

      browser.awaitText(
          card("sick"),
          "health check is failing since",
          "status 503",
          "the native API",
          "For now, no gateway");
      browser.awaitText(card("patched"), "in maintenance", "<b>bad</b> build", "Drained");
      browser.awaitText("#maintenance", "old", "version v0", "1 instance", "<b>bad</b> build");
      browser.awaitText("#routes", "/front", "v1 100%");
      browser.awaitText("#requests", "v1", "1 request", "0% errors");
      browser.screenshot("service");
      open("");
      eventually(
          () ->
              assertThat(overviewOf("shown")).contains("1 failing").doesNotContain("maintenance"));
    }
  }

  @Test
  @Order(2)
  void oddTextStaysTextAndInsideItsCard() {
    String script = "<script>window.ran = true</script><img src=x>";
    String tower = "Z" + "\u0301\u0316".repeat(100);
    stack.api.register(
        "odd",
        "a",
        80,
        "'metadata': {'note': '"
            + script
            + "', '"
            + "k".repeat(255)
            + "': 'v', 'name': '\u05e9\u05dc\u05d5\u05dd "
            + tower
            + "'}");
    stack.api.register("odd", URLEncoder.encode("<img/src=x>'\"" + tower, UTF_8), 80);
    stack.api.register("odd", "b", 80);
    open("service=odd&instance=a");
    browser.awaitText(card("a") + " .details", script);

    for (int width : List.of(390, 1360)) {
      browser.emulate(width, 844, "light");
      assertThat((Long) browser.run("return document.documentElement.scrollWidth"))
          .isLessThanOrEqualTo(width);
      assertThat(
              (List<?>)
                  browser.run(
                      "return [...new"
                          + " Set([...document.querySelectorAll('.instance:not(:has(.details))')].map(card"
                          + " => card.offsetHeight))]"))
          .hasSize(1);
      browser.screenshot("odd-" + width);
    }
    assertThat(
            browser.run(
                "return [window.ran, document.querySelector('#catalog script, #catalog img')]"))
        .isEqualTo(Arrays.asList(null, null));
  }

  @Test
  @Order(2)
  void aBannerInViewNamesEachFailure() {
    open("service=policy-service");
    for (String service :
        List.of("billing", "client-service", "policy-service", "sms-router-service")) {
      IntStream.rangeClosed(1, 3)
          .forEach(
              number ->
                  stack.api.register(
                      service,
                      service + "-" + number,
                      8080 + number,
                      "'zone': 'eu-west-"
                          + number
                          + "', 'version': '2.4."
                          + number / 3
                          + "', 'metadata': {'team': 'payments'}"));
    }
    stack.api.register("billing", "billing-3", 8083, "'status': 'STARTING'");
    stack.api.put(
        Api.path("policy-service", "policy-service-2") + "/override?wait=30s",
        "{\"status\": \"OUT_OF_SERVICE\"}");
    browser.awaitText(card("policy-service-2"), "Drained");
    browser.awaitText("#changes", "overridden");
    browser.screenshot("normal");
    browser.emulate(390, 844, "dark");
    assertThat(browser.run("return document.documentElement.scrollWidth")).isEqualTo(390L);
    browser.screenshot("phone");
    browser.emulate(1360, 760, "dark");

    browser.run("scrollTo(0, document.body.scrollHeight)");
    assertThat((Number) browser.run("return scrollY")).extracting(Number::intValue).isNotEqualTo(0);
    whileFrozen(stack.gateway.process(), "is unreachable", () -> {});
    whileFrozen(stack.controller.process(), "No controller is running", () -> {});
    whileFrozen(
        stack.etcd.process(),
        "etcd is out of reach",
        () -> {
          browser.find("#services a[href$=billing]").click();
          browser.awaitText("#panels", "etcd is out of reach", "Routes, requests");
        });
  }

  @Test
  @Order(2)
  void aPageThatIsLeftAndOpenedAgainFollowsChangesWithoutLosingItsWatch() {
    open("service=revisited");
    AtomicInteger weight = new AtomicInteger();
    Runnable change =
        () -> stack.api.register("revisited", "busy", 80, "'weight': " + weight.incrementAndGet());
    throughout(ofSeconds(2), change::run);
    browser.open("about:blank");
    throughout(ofMillis(300), change::run);
    open("service=revisited");
    browser.run(
        "window.warnings = ''; new MutationObserver(() => warnings += banners.innerText)"
            + ".observe(banners, {childList: true, subtree: true})");

    stack.api.register("revisited", "after", 81);

    browser.awaitText(card("after"), "routes to it");
    assertThat((String) browser.run("return warnings")).doesNotContain("does not answer");
  }

  @Test
  @Order(2)
  void aBannerSaysHowManyAreKeptAndWhyAndLinksTheirService() {
    try (Backend backend = new Backend("silent")) {
      List<String> ids = List.of("one", "two");
      ids.forEach(id -> stack.api.register("quiet", id, backend.port(), "'ttlSeconds': 3"));
      throughout(
          ofSeconds(2), () -> ids.forEach(id -> stack.api.heartbeat("quiet", id).expect(204)));
      open("");

      browser.awaitText(
          "#banners", "Keeping 2 instances without heartbeats", "a whole service fell silent");
      eventually(() -> assertThat(overviewOf("quiet")).contains("2 kept"));
      browser.find("#banners a[href$=quiet]").click();
      Instant until =
          Instant.parse(
              stack.api.get(Api.path("quiet", "one")).json().path("keptUntil").asString());
      browser.awaitText(
          ".instance", "It is kept until", "%tT".formatted(until.atZone(ZoneId.systemDefault())));
      browser.screenshot("kept");
      ids.forEach(id -> stack.api.delete(Api.path("quiet", id)).expect(204));
    }
  }

  @Test
  @Order(3)
  void staysUsableWithManyInstancesUnderSteadyChange() {
    int count = Scale.of(500, 10_000);
    IntStream.range(0, count).parallel().forEach(number -> registerInFleet(number, 1));
    AtomicBoolean changing = new AtomicBoolean(true);
    CompletableFuture<Void> changes =
        Flux.interval(ofMillis(50))
            .onBackpressureDrop()
            .publishOn(Schedulers.boundedElastic(), 1)
            .takeWhile(tick -> changing.get())
            .doOnNext(
                tick ->
                    registerInFleet(
                        tick % 2 == 0 ? count - 3 : (int) (tick * 7 % count), 2 + tick.intValue()))
            .then()
            .toFuture();
    try {
      browser.emulate(1360, 760, "light");
      figure(
          "dashboard loads " + count + " instances",
          timed(
              () -> {
                open("");
                browser.awaitText("#services", "Show more");
              }));
      browser.screenshot("many");
      String last = "node-" + (count - 1);
      figure(
          "dashboard search",
          timed(
              () -> {
                browser.press("/", last.toUpperCase(Locale.ROOT));
                browser.awaitText(card(last), "routes to it");
              }));
      figure(
          "dashboard drains by keyboard",
          timed(
              () -> {
                browser.press(Keys.ENTER, Keys.TAB, Keys.TAB, Keys.ENTER);
                browser.awaitText(card(last), "Drained");
              }));

      browser.emulate(390, 844, "light");
      String neighbour = "node-" + (count - 2);
      open("service=fleet-" + (count - 1) / FLEET_SERVICE_SIZE);
      eventually(() -> browser.button(neighbour, "Take out").click());
      List<?> places = browser.places();
      browser.awaitText(card(neighbour), "Drained");
      assertThat(browser.places()).isEqualTo(places);
    } finally {
      changing.set(false);
      changes.join();
      browser.emulate(1360, 760, "light");
    }
  }

  @Test
  @Order(4)
  void asksForATokenAndServesTheApiManualWithoutOne() {
    String token = UUID.randomUUID().toString();
    Path tokens = Project.write(Project.folder("tokens").resolve("read"), token).getParent();
    try (Server locked =
        Server.registry(stack.etcdUrls(), "--rollcall.security.tokens=" + tokens).awaitReady()) {
      locked.api().get("/v1/services").expect(401);
      stack.api.register("a-first", "a", 80);
      stack.api.register("a-first", "b", 80);
      browser.consoleErrors();
      browser.open(locked.url() + "/docs/");
      browser.awaitText("#docs", "Renew the lease");
      assertThat(browser.consoleErrors()).isEmpty();

      browser.open(locked.url());
      eventually(() -> browser.find("#sign-in input").sendKeys("wrong", Keys.ENTER));
      browser.awaitText("#sign-in", "The token is not valid");
      browser.find("#sign-in input").sendKeys(token, Keys.ENTER);
      eventually(() -> browser.find("#services a[href$=a-first]").click());
      eventually(() -> browser.button("a", "Take out").click());
      browser.awaitText(card("a"), "needs a token with the scope write.a-first");

      Project.write(tokens.resolve("read"), UUID.randomUUID().toString());
      browser.awaitText("#sign-in", "The token is not valid");
    }
  }

  private static void registerInFleet(int number, int weight) {
    stack.api.register(
        "fleet-" + number / FLEET_SERVICE_SIZE, "node-" + number, 80, "'weight': " + weight);
  }

  private static String overviewOf(String service) {
    return browser.find("#overview li:has(a[href$='=" + service + "'])").getText();
  }

  private static void open(String fragment) {
    browser.open(stack.api.url() + "/#" + fragment);
    browser.awaitText("#summary", "service");
  }

  private static void whileFrozen(Child part, String banner, Runnable meanwhile) {
    part.freeze();
    try {
      browser.awaitText("#banners", banner);
      assertThat(
              browser.run(
                  "const box = banners.getBoundingClientRect(); return box.top >= 0 && box.bottom"
                      + " <= innerHeight"))
          .isEqualTo(true);
      meanwhile.run();
      browser.screenshot("degraded-" + banner.replace(' ', '-'));
    } finally {
      part.thaw();
    }
    eventually(() -> assertThat(browser.find("#banners").getText()).isEmpty());
  }
}
