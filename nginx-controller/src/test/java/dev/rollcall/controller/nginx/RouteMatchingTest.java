package dev.rollcall.controller.nginx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteMatchingTest {

  private static final Teams TEAMS =
      new Teams(
          List.of(
              new Team(
                  "a", List.of("web"), List.of("a.test"), List.of("/api/a"), List.of(), List.of()),
              new Team(
                  "b", List.of("shop"), List.of("*.b.test"), List.of(), List.of(), List.of())));

  @AutoClose private static RealNginx nginx;

  @BeforeAll
  static void start() throws IOException {
    nginx =
        new RealNginx(
            Renderings.of(
                    Renderings.USUAL,
                    TEAMS,
                    List.of(),
                    "any: {service: api, paths: [/api, /API/v2], stripPrefix: true}",
                    "site: {service: site, hosts: [own.test, default]}",
                    "same: {service: hosted, hosts: [own.test, two.test], paths: [/api, /x/y]}",
                    "deep: {service: deep, hosts: two.test, paths: /api/deep, stripPrefix: true}",
                    "a/web: {service: web, paths: /api/a}")
                .text(1));
  }

  @ParameterizedTest
  @CsvSource({
    "any.test, /api, api /api",
    "any.test, /apis, /apis",
    "any.test, /API/v2/x, api /API/v2",
    "any.test, /api/v2/x, api /api",
    "any.test, /site/x, site /site",
    "own.test, /site/x, site",
    "default, /, site",
    "OWN.test:80, /api/x, hosted",
    "own.test, /API/v2, api /API/v2",
    "two.test, /api/deep/x, deep /api/deep",
    "own.test, /api/deep/x, hosted",
    "any.test, /api/deep/x, api /api",
    "two.test, /x/y, hosted",
    "any.test, /x/y, /x",
    "deep.localhost, /x/y, deep"
  })
  void theLongestPathWinsAndThenTheRouteThatNamesTheHost(String host, String path, String routed)
      throws IOException {
    assertThat(nginx.route(host, path)).isEqualTo(routed);
  }

  @ParameterizedTest
  @CsvSource({
    "any.test, web",
    "a.test, web",
    "own.test, web",
    "x.b.test, api /api",
    "site.localhost, api /api"
  })
  void aTeamsPathDoesNotApplyOnAnotherTeamsHostOrAnAutomaticOne(String host, String routed)
      throws IOException {
    assertThat(nginx.route(host, "/api/a/x")).isEqualTo(routed);
  }
}
