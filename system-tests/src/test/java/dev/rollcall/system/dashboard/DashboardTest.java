package dev.rollcall.system.dashboard;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
  @AutoClose private static Browser browser;
  @AutoClose private static Stack stack;

  @BeforeAll
  static void start() {
    browser = new Browser();
    stack = new Stack();
  }

  @Test
  @Order(1)
  void anInstanceAppearsIsTakenOutOfServiceAndExpiresWithNoReload() {
    browser.open(stack.api.url());
    browser.awaitText("#empty", "curl -X PUT " + stack.api.url());
    browser.screenshot("empty");
    browser.run("window.neverReloaded = true");

    String script = "<script>window.ran = true</script><img src=x>";
    stack.api.register("pay", "pay-1", 8080, "'metadata': {'note': '" + script + "'}");
    browser.awaitText(".instance", "pay-1", "127.0.0.1:8080", "routes to it", script);
    assertThat(
            browser.run(
                "return [window.ran, document.querySelector('.instance script, .instance img')]"))
        .isEqualTo(Arrays.asList(null, null));

    browser.find("[aria-label^='Take out']").sendKeys(Keys.ENTER);
    browser.awaitText(".instance", "An operator has overridden", "sends nothing");
    assertThat(stack.api.ids("pay")).isEmpty();
    assertThat(browser.focused().getText()).isEqualTo("Put back");
    browser.focused().sendKeys(Keys.ENTER);
    browser.awaitText(".instance", "routes to it");
    browser.find("[aria-label^='Drain']").click();
    browser.awaitText("#notice", "pay-1 is drained");

    stack.api.register("pay", "pay-1", 8080, "'ttlSeconds': 2");
    browser.awaitText("#changes", "pay/pay-1 left");
    assertThat(browser.find("#instances").getText()).isEqualTo("No instances.");
    assertThat(browser.run("return window.neverReloaded")).isEqualTo(true);
    assertThat(browser.consoleErrors()).isEmpty();
  }

  @Test
  @Order(2)
  void bannersNameEachFailure() {
    browser.open(stack.api.url() + "/?anew#service=policy-service");
    browser.awaitText("#summary", "services");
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
    browser.awaitText("#services", "1 out of service");
    browser.screenshot("normal");
    browser.emulate(390, 844, "dark");
    assertThat(browser.run("return document.documentElement.scrollWidth")).isEqualTo(390L);
    browser.screenshot("phone");
    browser.emulate(1360, 760, "dark");

    whileFrozen(stack.gateway.process(), "is unreachable");
    whileFrozen(stack.controller.process(), "No controller is running");
    whileFrozen(stack.etcd.process(), "The registry is stale");
  }

  @Test
  @Order(2)
  void aBannerSaysHowManyAreKeptAndWhy() {
    try (Backend backend = new Backend("silent")) {
      stack.api.register("quiet", backend);
      stack.etcd.edit("quiet", "silent", stored -> stored.put("keptFor", "ZONE"));
      browser.open(stack.api.url() + "/?kept#service=quiet");

      browser.awaitText(
          "#banners", "Keeping 1 instance without heartbeats", "most of a zone fell silent");
      browser.awaitText(".instance", "kept for as long as it answers");
      browser.screenshot("kept");
      stack.api.delete(Api.path("quiet", "silent")).expect(204);
    }
  }

  @Test
  @Order(3)
  void staysQuickWithManyInstances() {
    int count = Scale.of(400, 10_000);
    int perService = Scale.of(2, 10);
    int last = count - 1;
    IntStream.range(0, count)
        .parallel()
        .forEach(
            number -> stack.api.register("fleet-" + number / perService, "node-" + number, 80));
    browser.emulate(1360, 760, "light");

    figure(
        "dashboard loads " + count + " instances",
        timed(
            () -> {
              browser.open(stack.api.url() + "/?many");
              browser.awaitText("#services", "Show more");
            }));
    browser.screenshot("many");
    figure(
        "dashboard search",
        timed(
            () -> {
              browser.find("#search").sendKeys("NODE-" + last);
              browser.awaitText("main", "fleet-" + last / perService, "node-" + last);
            }));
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
      browser.consoleErrors();
      browser.open(locked.url() + "/docs");
      browser.awaitText("#docs", "Renew the lease");
      assertThat(browser.consoleErrors()).isEmpty();

      browser.open(locked.url());
      eventually(() -> browser.find("#sign-in input").sendKeys("wrong", Keys.ENTER));
      browser.awaitText("#sign-in", "The token is not valid");
      browser.find("#sign-in input").sendKeys(token, Keys.ENTER);
      browser.awaitText("#services", "a-first");
      browser.find("[aria-label^='Drain']").click();
      browser.awaitText("#notice", "needs a token with the scope write.a-first");
    }
  }

  private static void whileFrozen(Child part, String banner) {
    part.freeze();
    try {
      browser.awaitText("#banners", banner);
      browser.screenshot("degraded-" + banner.replace(' ', '-'));
    } finally {
      part.thaw();
    }
    eventually(() -> assertThat(browser.find("#banners").getText()).isEmpty());
  }
}
