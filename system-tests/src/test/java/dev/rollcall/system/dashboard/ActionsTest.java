package dev.rollcall.system.dashboard;

import static dev.rollcall.system.dashboard.Browser.card;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Steady;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What an operator does on the dashboard. */
@Tag("long")
class ActionsTest {
  private static final String DRAINED = "Drained: no gateway sends it a new request";

  @AutoClose private static Browser browser;
  @AutoClose private static Stack stack;

  @BeforeAll
  static void start() {
    browser = new Browser();
    stack = new Stack();
  }

  @Test
  void nothingMovesWhileInstancesAreTakenOutArriveAndLeave() {
    open("row", IntStream.range(10, 24).mapToObj(number -> "r" + number).toArray(String[]::new));
    browser.run("document.querySelector(\"" + card("r16") + "\").scrollIntoView()");
    List<?> places = browser.places();

    for (String id : List.of("r16", "r17", "r18")) {
      browser.doubleClick(browser.button(id, "Take out"));
      stack.api.register("row", "a-newcomer-" + id, 80, "'status': 'DOWN'");
      browser.awaitText(card(id), DRAINED);
      assertThat(browser.focused()).isEqualTo(browser.button(id, "Take out"));
    }
    stack.api.delete(Api.path("row", "r10")).expect(204);
    browser.awaitText(card("r10"), "was deregistered");

    assertThat(browser.places().subList(0, places.size())).isEqualTo(places);
    assertThat(stack.api.ids("row")).hasSize(10).doesNotContain("r16", "r17", "r18");
  }

  @Test
  void theKeyboardAloneIsEnough() {
    open("keys", "first", "second");
    browser.press("/", "keys/second");
    eventually(() -> assertThat(browser.places()).hasSize(1));

    browser.press(Keys.ENTER, Keys.TAB, Keys.TAB, Keys.ENTER);
    browser.awaitText(card("second"), DRAINED);
    browser.press(Keys.TAB, Keys.ENTER);

    eventually(() -> assertThat(stack.api.ids("keys")).hasSize(2));
  }

  @Test
  void aChangeIsPendingUntilTheGatewayConfirmsAndTheResultStays() {
    open("slow", "a", "b");
    stack.gateway.process().freeze();
    try {
      browser.button("a", "Take out").click();
      browser.awaitText(card("a"), "has yet to confirm");
      throughout(
          ofSeconds(2),
          () ->
              assertThat(browser.find(card("a")).getText())
                  .contains("Pending")
                  .doesNotContain("sends nothing", "Drained"));
      browser.reload();
      browser.awaitText(card("a"), "has yet to confirm");
    } finally {
      stack.gateway.process().thaw();
    }

    browser.awaitText(card("a"), DRAINED, "sends nothing");
    browser.reload();
    browser.awaitText(card("a"), DRAINED);
  }

  @Test
  void theLastRoutableInstanceIsTakenOutOnlyAfterAQuestion() {
    open("last", "only");

    browser.button("only", "Take out").click();
    assertThat(browser.awaitQuestion().getText()).contains("last routable instance of last");
    browser.awaitQuestion().dismiss();
    throughout(ofSeconds(1), () -> assertThat(stack.api.ids("last")).containsExactly("only"));

    browser.button("only", "Take out").click();
    browser.awaitQuestion().accept();
    browser.awaitText(card("only"), DRAINED);
  }

  @Test
  void soIsTheLastThatASplitLeadsTo() {
    stack.api.register("canary", "new", 80, "'version': 'v2'");
    stack.api.register("canary", "old", 80, "'version': 'v1'");
    stack.declare("canary", "{service: canary, split: [{version: v1, percent: 100}]}");
    browser.open(stack.api.url() + "/#service=canary");
    browser.awaitText(card("new"), "0% by the split");

    browser.button("old", "Take out").click();

    assertThat(browser.awaitQuestion().getText()).contains("the last that a route leads to");
    browser.awaitQuestion().dismiss();
  }

  @Test
  void anInstanceWithAnUpOverrideCanBeTakenOutAndNotPutBack() {
    open("forced", "a", "b");
    stack.api.put(Api.path("forced", "a") + "/override", "{\"status\": \"UP\"}").expect(200);

    browser.awaitText(card("a"), "End override");
    assertThat(browser.find(card("a")).getText()).doesNotContain("Put back");
    browser.button("a", "Take out").click();
    browser.awaitText(card("a"), DRAINED);
  }

  @Test
  void eightWindowsAllWork() {
    open("tabs", "a", "b");
    try {
      for (int window = 1; window < 8; window++) {
        browser.openAnother(browser.url());
        browser.awaitText(card("a"), "routes to it");
      }
      browser.button("a", "Take out").click();
      browser.awaitText(card("a"), DRAINED);
    } finally {
      browser.closeOthers();
      browser.emulate(1360, 760, "light");
    }
  }

  @Test
  void anActionThatTimesOutSaysSoAndDoesNotFireLaterAndItsFailureGoesOnceItIsDone() {
    open("late", "a", "b");
    stack.registry.process().freeze();
    try {
      browser.button("a", "Take out").click();
      browser.awaitText(card("a"), "Timed out", "Nothing was changed");
    } finally {
      stack.registry.process().thaw();
    }

    // A read of etcd that the freeze caught times out, and writes get 503 until it has reconnected.
    eventually(stack.api::settle);
    throughout(ofSeconds(1), () -> assertThat(stack.api.ids("late")).containsExactly("a", "b"));

    stack
        .api
        .put(Api.path("late", "a") + "/override", "{\"status\": \"OUT_OF_SERVICE\"}")
        .expect(200);
    browser.awaitText(card("a"), DRAINED);
    assertThat(browser.find(card("a")).getText()).doesNotContain("Timed out");
  }

  @Test
  void maintenanceOfAZoneIsPendingThenConfirmedAndIsLifted() {
    for (int number = 1; number <= 5; number++) {
      stack.api.register("zoned-" + number, "a", 80, "'zone': 'north'");
      stack.api.register("zoned-" + number, "b", 81, "'zone': 'south'");
    }
    stack.api.settle();
    browser.open(stack.api.url() + "/#service=zoned-1");
    stack.gateway.process().freeze();
    try {
      startMaintenance(" North ");
      browser.awaitText(
          "#maintenance", "pending", "5 instances", "Not known to be safe", "has yet to confirm");
      browser.screenshot("maintenance-pending");
    } finally {
      stack.gateway.process().thaw();
    }
    browser.awaitText("#maintenance", "confirmed", "Safe: no gateway");
    assertThat(stack.api.ids("zoned-5")).containsExactly("b");

    try {
      browser.emulate(390, 800, "light");
      browser.find("#show-panels").click();
      startMaintenance("south");
      assertThat(browser.awaitQuestion().getText()).contains("no routable instance of zoned-1");
      browser.awaitQuestion().dismiss();
      browser.awaitText("#maintenance", "Refused, and nothing was changed");
      browser.screenshot("maintenance-390");

      browser.find("[aria-label='Lift: zone-north']").click();
      browser.awaitQuestion().accept();
      browser.awaitText("#maintenance", "None.");
      assertThat(stack.api.ids("zoned-5")).containsExactly("a", "b");
    } finally {
      browser.emulate(1360, 760, "light");
    }
  }

  @Test
  void aTrialShowsItsFiguresOverTimeAndCanBeAbortedAndPromoted() {
    try (Backend old = new Backend("old");
        Backend next = new Backend("next");
        Steady load = new Steady(50, stack.gateway.url() + "/tried/")) {
      stack.api.register("tried", old, "'version': 'v1'");
      stack.enforce("tried", "{service: tried, canary: {steps: [40, 50], interval: 1h}}");
      stack.api.awaitCanary("tried", "STABLE v1");
      stack.api.register("tried", next, "'version': '<b>v2'");
      browser.open(stack.api.url() + "/#service=tried");
      browser.awaitText("#canary", "step 1 of 2, 40%", "<b>v2 0% errors in");
      browser.awaitText(card("next"), "on trial");
      browser.find("#to-overview a").click();
      browser.awaitText("#overview li:has(a[href$=tried])", "1 on trial");
      browser.find("#overview a[href$=tried]").click();
      eventually(
          () ->
              assertThat(browser.find("#canary path.candidate").getDomAttribute("d"))
                  .contains("L"));
      List<?> places = browser.places();

      browser.find("#canary button[aria-label^=Abort]").click();
      browser.awaitText("#canary", "failed", "was aborted");
      browser.awaitText(card("next"), "canary failed");
      browser.screenshot("canary");
      browser.find("#canary button[aria-label^=Promote]").click();
      browser.awaitQuestion().accept();
      browser.awaitText("#canary", "was promoted");

      assertThat(browser.places()).isEqualTo(places);
      assertThat(stack.api.ids("tried")).hasSize(2);
      load.await(1);
    }
  }

  private static void startMaintenance(String zone) {
    eventually(() -> browser.find("#start-maintenance summary").click());
    browser.find("#start-maintenance [name=zone]").sendKeys(zone, Keys.ENTER);
  }

  private static void open(String service, String... ids) {
    List.of(ids).forEach(id -> stack.api.register(service, id, 80));
    browser.open(stack.api.url() + "/#service=" + service);
    browser.awaitText(card(ids[0]), "routes to it");
  }
}
