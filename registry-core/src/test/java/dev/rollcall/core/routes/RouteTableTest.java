package dev.rollcall.core.routes;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class RouteTableTest {
  private static final String SPLIT = "\"split\": {\"version\": \"v1\", \"percent\": 100}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "paths": "/a"                    | "paths": "a/**"                  | /a/**
          "paths": ["/a", "/b"]            | "paths": ["/c", "/b/"]           | /b/**
          "paths": "/a", "pools": "public" | "paths": "/a", "pools": ["default", " Public"] | /a/** in the pool public
          "hosts": "shop.test"             | "hosts": "Shop.Test.", "paths": "/" | shop.test/**
          """)
  void theOlderRouteWinsAndTheOtherIsLeftOutWhole(String older, String newer, String taken) {
    RouteTable table =
        RouteTable.of(List.of(declared("a-newer", 2, newer), declared("older", 1, older)));

    assertThat(table.routes()).extracting(Route::name).containsExactly("older");
    assertThat(table.conflicts())
        .containsExactly(entry("a-newer", "The older route older has " + taken));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "paths": "/a"                     | "paths": "/a/b"
          "paths": "/a"                     | "paths": "/A"
          "paths": "/a"                     | "paths": "/a", "hosts": "shop.test"
          "paths": "/a"                     | "paths": "/a", "pools": "public"
          "hosts": "one.test"               | "hosts": "two.test"
          """)
  void routesThatOnlyOverlapBothStand(String first, String second) {
    RouteTable table = RouteTable.of(List.of(declared("b", 1, first), declared("a", 2, second)));

    assertThat(table.routes()).extracting(Route::name).containsExactly("a", "b");
    assertThat(table.conflicts()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "pools": "public"                | pools needs hosts or paths
          "paths": "/a", "pools": []       | pools is empty
          "paths": "/a", "pools": "a;b"    | pools must be names
          "paths": "/a", "verifyTls": true | verifyTls belongs in the service
          """)
  void aFieldThatMakesNoSenseWhereItStandsIsRefused(String fields, String cause) {
    assertThatThrownBy(() -> declared("a", 1, fields)).hasMessageStartingWith(cause);
  }

  @Test
  void betweenRoutesOfOneAgeTheNameDecides() {
    String spec = "\"paths\": \"/a\"";

    assertThat(RouteTable.of(List.of(declared("b", 1, spec), declared("a", 1, spec))).conflicts())
        .containsOnlyKeys("b");
  }

  @Test
  void aRouteThatIsLeftOutClaimsNothing() {
    RouteTable table =
        RouteTable.of(
            List.of(
                declared("first", 1, "\"paths\": \"/a\""),
                declared("loser", 2, "\"paths\": [\"/b\", \"/a\"]"),
                declared("last", 3, "\"paths\": \"/b\"")));

    assertThat(table.routes()).extracting(Route::name).containsExactly("first", "last");
  }

  @Test
  void aServiceHasOneSetOfDefaultsWhichFillsInWhatARouteDoesNotSet() {
    RouteTable table =
        RouteTable.of(
            List.of(
                declared("older", 1, "\"timeout\": 1, \"maxBodySize\": 2, " + SPLIT),
                declared("newer", 2, "\"timeout\": 3"),
                declared("a-route", 3, "\"paths\": \"/a\", \"maxBodySize\": 4, \"split\": []")));

    Policy policy = table.policyOf(table.routes().get(0));

    assertThat(table.conflicts())
        .containsExactly(entry("newer", "The older route older has the defaults of pay"));
    assertThat(policy.timeout()).contains(ofSeconds(1));
    assertThat(policy.maxBodyBytes()).contains(4L);
    assertThat(policy.shares()).isEmpty();
  }

  @Test
  void defaultsHaveNoPrefixToStrip() {
    assertThatThrownBy(() -> declared("defaults", 1, "\"stripPrefix\": true"))
        .hasMessageStartingWith("stripPrefix needs paths");
  }

  @Test
  void aSplitIsBypassedByEveryWayInThatHasNone() {
    RouteTable.Declared split = declared("split", 1, "\"paths\": \"/a\", " + SPLIT);
    RouteTable.Declared plain = declared("plain", 1, "\"paths\": \"/b\"");
    Route route = split.route();

    assertThat(RouteTable.of(List.of(split)).bypassOf(route, true).orElseThrow())
        .contains("the name pay");
    assertThat(RouteTable.of(List.of(split, plain)).bypassOf(route, false).orElseThrow())
        .contains("the route plain");
    assertThat(RouteTable.of(List.of(split)).bypassOf(route, false)).isEmpty();
    assertThat(
            RouteTable.of(List.of(split, plain, declared("defaults", 1, SPLIT)))
                .bypassOf(route, true))
        .isEmpty();
  }

  private static RouteTable.Declared declared(String name, int second, String fields) {
    return new RouteTable.Declared(
        RouteParser.parse(
            name, JsonMapper.shared().readTree("{\"service\": \"pay\", " + fields + "}")),
        Instant.ofEpochSecond(second));
  }
}
