package dev.rollcall.controller.nginx;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class TeamRoutesTest {
  private static final Team A =
      new Team(
          "a",
          List.of("web", "web-*"),
          List.of("A.test."),
          List.of("api/a/**"),
          List.of("default"),
          List.of());
  private static final Team B =
      new Team("b", List.of("shop"), List.of("*.b.test"), List.of(), List.of("default"), List.of());
  private static final Teams TEAMS = new Teams(List.of(A, B));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'service': 'web-x'                                      |
          'service': 'web', 'hosts': 'a.test', 'paths': '/any'    |
          'service': 'web', 'paths': ['/api/a', '/api/a/b']       |
          'service': 'webx'                                       | service webx
          'service': 'shop', 'hosts': 'a.test'                    | service shop
          'service': 'web', 'hosts': ['a.test', 'x.b.test']       | host x.b.test
          'service': 'web', 'hosts': 'c.test', 'paths': '/api/a'  | host c.test
          'service': 'web', 'paths': '/api/ab'                    | path /api/ab
          'service': 'web', 'hosts': 'a.test', 'pools': 'public'  | pool public
          'service': 'web', 'paths': '/'                          | path /
          """)
  void aTeamMayClaimOnlyWhatIsListed(String fields, String refused) {
    assertThat(
            route(fields)
                .objectionFor(A)
                .map(why -> why.replaceFirst(".* may not use the (.*);.*", "$1")))
        .isEqualTo(Optional.ofNullable(refused));
  }

  @Test
  void aTeamsRouteIsLimitedInSize() {
    String paths = IntStream.range(0, 257).mapToObj(n -> "'/p" + n + "'").collect(joining(","));

    assertThat(
            route("'service': 'web', 'hosts': 'a.test', 'paths': [" + paths + "]")
                .objectionFor(A)
                .orElseThrow())
        .contains("256 pairs");
  }

  @Test
  void theOperatorsRouteWinsThoughItIsNewer() {
    Route defaults = route("'service': 'web'");

    assertThat(table(defaults.declaredBy(A), defaults).conflicts())
        .containsExactly(entry("a/r", "The operator's route r has the defaults of web"));
  }

  @Test
  void twoTeamsRoutesOfOneNameStayApart() throws Exception {
    String balance = ", 'balance': 'LeastConnections'";
    RouteTable table =
        table(
            route("'service': 'web', 'paths': '/api/a'" + balance).declaredBy(A),
            route("'service': 'shop', 'hosts': 'x.b.test'" + balance).declaredBy(B));

    String file =
        new NginxRenderer(Renderings.USUAL, TEAMS)
            .render(
                Services.of(List.of(Instances.at("web", "a"), Instances.at("shop", "a"))),
                table,
                Optional.empty())
            .text(1);

    assertThat(file).contains("route.a_r {\n  # service web", "route.b_r {\n  # service shop");
    RealNginx.assertAccepts(file);
  }

  private static Route route(String fields) {
    return RouteParser.parse(
        "r", JsonMapper.shared().readTree("{" + fields.replace('\'', '"') + "}"));
  }

  private static RouteTable table(Route older, Route newer) {
    return RouteTable.of(
        List.of(
            new RouteTable.Declared(older, Instant.EPOCH),
            new RouteTable.Declared(newer, Instant.MAX)));
  }
}
