package dev.rollcall.system.dashboard;

import static dev.rollcall.system.dashboard.Browser.card;
import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How someone gets to an instance on the dashboard, and reads it. */
@Tag("long")
class FindingTest {
  @AutoClose private static Browser browser;

  private static Stack stack;

  @BeforeAll
  static void start() {
    browser = new Browser();
    stack = Stack.shared();
  }

  @Test
  void whateverIsShownCanBeFoundAndTheViewIsInTheUrl() {
    stack.api.register(
        "found", "Needle", 4711, "'zone': 'far'", "'weight': 771", "'metadata': {'grade': 'gold'}");
    stack.api.register("found", "hay", 80, "'weight': 7710");

    for (String query :
        List.of(
            "127.0.0.1:4711",
            "http://127.0.0.1:4711",
            " Grade = gold",
            "metadata.grade=gold",
            "weight=771",
            "found/needle",
            "zone far",
            "found gold",
            "found, gold")) {
      search(query);
      eventually(() -> assertThat(browser.cards()).as(query).containsExactly("Needle"));
    }
    browser.find(card("Needle") + " h2 a").click();
    browser.open(browser.url());

    browser.awaitText(card("Needle") + " .details", "grade", "gold", "registered");
    assertThat(browser.find("#search").getDomProperty("value")).isEqualTo("found, gold");
  }

  @Test
  void anExactMatchComesFirst() {
    stack.api.register("a-tills", "till-100", 80);
    stack.api.register("tills", "till-10", 80, "'status': 'DOWN'");
    stack.api.register("tills", "till-1", 81);

    search("till-1");

    eventually(() -> assertThat(browser.cards()).containsExactly("till-1", "till-10"));
  }

  @Test
  void anInstanceThatLeftLongAgoIsFoundByItsIdOrItsAddress() {
    stack.api.register("churn", "forgotten", 4712, "'host': 'pay.test'");
    stack.api.delete(Api.path("churn", "forgotten")).expect(204);
    IntStream.range(0, 60)
        .forEach(n -> stack.api.register("churn", "later-" + n % 6, 80, "'weight': " + (1 + n)));

    for (String query : List.of("forgotten", "pay.test:4712", "127.0.0.1:4712")) {
      search(query);
      browser.awaitText(card("forgotten"), "It was deregistered at", "pay.test port 4712");
    }
    browser.atEachWidth("departed", () -> {});
  }

  @Test
  void siblingPodsAndTheirStatesCanBeReadAtAnyWidth() {
    String pod = "shop-eu.recommendation-service-7d9f8b6c5d-";
    stack.api.register(
        "recommendation-service", pod + "x2k4p", 80, "'zone': 'eu-west-1a'", "'version': '2.4.1'");
    stack.api.register("recommendation-service", pod + "q9z7m", 81, "'status': 'OUT_OF_SERVICE'");
    open("service=recommendation-service");
    browser.awaitText(card(pod + "q9z7m"), "out of service", "sends nothing");

    browser.atEachWidth(
        "siblings",
        () ->
            assertThat(
                    (List<?>)
                        browser.run(
                            """
                            return [...document.querySelectorAll('.instance :is(h2, .heading, .path, .path li), #services a')]
                              .filter(each => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight)
                              .map(each => each.innerText)\
                            """))
                .as("what is cut")
                .isEmpty());
  }

  @Test
  void aServiceOpensAtItsTopAndOpeningACardMovesNoTitleAboveItOrItsOwn() {
    for (String service : List.of("a-up", "a-down")) {
      IntStream.range(10, 22).forEach(n -> stack.api.register(service, service + n, 80));
    }
    open("service=a-up");
    browser.awaitText(card("a-up21"), "routes to it");
    browser.run("scrollTo(0, 1500)");

    browser.find("#services a[href$=a-down]").click();
    browser.awaitText(card("a-down10"), "routes to it");
    assertThat(browser.run("return scrollY")).isEqualTo(0L);

    browser.find(card("a-down10") + " h2 a").click();
    browser.awaitText(card("a-down10") + " .details", "registered");
    List<?> places = browser.places().subList(0, 2);
    browser.find(card("a-down11") + " h2 a").click();
    browser.awaitText(card("a-down11") + " .details", "registered");
    assertThat(browser.places().subList(0, 2)).isEqualTo(places);
  }

  @Test
  void inANarrowWindowThePanelsAreOneClickAwayFromAnyCard() {
    IntStream.range(10, 22).forEach(n -> stack.api.register("narrow", "n" + n, 80));
    try {
      browser.emulate(1100, 700, "light");
      open("service=narrow");
      browser.awaitText(card("n21"), "routes to it");
      browser.run("scrollTo(0, 1000)");

      browser.find("#show-panels").click();

      browser.awaitText("#routes", "/narrow");
      assertThat(browser.run("return [scrollY, routes.getBoundingClientRect().top < innerHeight]"))
          .isEqualTo(List.of(1000L, true));
      browser.screenshot("panels-1100");
    } finally {
      browser.emulate(1360, 760, "light");
    }
  }

  @Test
  void theVersionWithFewerErrorsOfFarFewerRequestsReadsAsTheWorse() {
    open("");

    assertThat(
            browser.run(
                """
                return import('./assets/words.js').then(words =>
                  [{requests: 60, errors: 12}, {requests: 534, errors: 21}].map(words.errorsInRequests))\
                """))
        .isEqualTo(List.of("20% errors in 60 requests", "3.93% errors in 534 requests"));
  }

  private static void search(String query) {
    open("");
    browser.find("#search").sendKeys(query);
  }

  private static void open(String fragment) {
    browser.open(stack.api.url() + "/#" + fragment);
    browser.awaitText("#summary", "service");
  }
}
