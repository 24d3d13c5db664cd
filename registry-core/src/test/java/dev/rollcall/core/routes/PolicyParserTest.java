package dev.rollcall.core.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.core.teams.Team;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

class PolicyParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry: {tries: 3, statuses: [502, 503]}     | Retry: {Statuses: '503, 502 '}
          retry: {tries: 3, onTimeout: true}          | retry: {on_timeout: 'yes'}
          rateLimit: {perSecond: 5, burst: 5}         | rate-limit: {per second: ' 5 '}
          cors: {origins: ['https://a.test']}         | cors: {origins: 'HTTPS://A.test:443/', credentials: off}
          cors: {origins: ['http://a.test:443', '*']} | cors: {origins: 'http://a.test:443, *'}
          auth: {service: login, path: /check}        | Auth: {service: ' Login', path: check, responseHeaders: []}
          canary: {}                                  | Canary: {steps: '5 %, 25%', interval: 1m, min_requests: '50'}
          canary: {maxErrorIncrease: 0.5, maxSlowdown: 3} | canary: {maxErrorIncrease: '0.5%', maxSlowdown: 3x}
          slowStart: 30s                              | slowStart: 30
          balance: Cookie                             | balance: ' cookie'
          """)
  void inputAsPeopleTypeItMeansTheSame(String clean, String typed) {
    assertThat(route(typed).policy()).isEqualTo(route(clean).policy()).isNotEqualTo(Policy.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry: 3                                    | retry must be an object
          retry: {tries: 0}                           | retry.tries must be from 1
          retry: {statuses: 5xx}                      | retry.statuses may have 403
          rateLimit: {burst: 5}                       | rateLimit.perSecond is required
          rateLimit: {perSecond: 5, header: 'a;b'}    | rateLimit.header must be
          cors: {credentials: true}                   | cors.origins is required
          cors: {origins: app.test}                   | cors.origins must be such as
          cors: {origins: 'https://a.test/login'}     | cors.origins must be such as
          cors: {origins: '*', credentials: true}     | cors.credentials with the origin *
          auth: null                                  | auth is empty
          auth: {service: login}                      | auth.path is required
          auth: {service: 'a b', path: /}             | auth.service must be
          auth: {service: a, path: /$uri}             | auth.path must be
          auth: {service: a, path: 'http://a/b'}      | auth.path must be
          auth: {service: a, path: /, responseHeaders: x_forwarded_for} | auth.responseHeaders cannot have
          auth: {service: a, path: /, responseHeaders: a-b-c-d-e-f-g}   | auth.responseHeaders may have 5
          auth: {service: a, path: /, responseHeaders: X-Authenticated-Organization-Membership-Identifier} | auth.responseHeaders may have 5
          canary: null                                | canary must be {}
          canary: true                                | canary must be {}
          canary: {steps: [25, 5]}                    | canary.steps must be 1 to 20 rising
          canary: {steps: []}                         | canary.steps must be 1 to 20 rising
          canary: {steps: [0]}                        | canary.steps must be a number from 1
          canary: {maxSlowdown: NaN}                  | canary.maxSlowdown must be a number
          canary: {version: v2}                       | canary.version is not a known field
          canary: {}, split: {version: a, percent: 100} | canary takes the place of split
          paths: /a, canary: {}                       | canary belongs in the service
          paths: /a, slowStart: 5s                    | slowStart belongs in the service
          paths: /a, ejection: false                  | ejection belongs in the service
          """)
  void aFaultIsNamed(String fields, String cause) {
    assertThatThrownBy(() -> route(fields)).hasMessageStartingWith(cause);
  }

  @ParameterizedTest
  @CsvSource({"pay-login, true", "sso, true", "ledger, false"})
  void aTeamMayAskItsOwnServicesAndThoseThatTheOperatorAllows(String login, boolean allowed) {
    Team team =
        new Team("a", List.of("pay", "pay-*"), List.of(), List.of(), List.of(), List.of(" SSO"));

    assertThat(route("auth: {path: /, service: " + login + "}").objectionFor(team).isEmpty())
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timeout: 1s                               | auth: {service: a, path: /}                    | true
          auth: {service: b, path: /}               | auth: {service: a, path: /}                    | true
          auth: {service: a, path: /}               | auth: {service: a, path: /}                    | false
          service: shop, paths: /a                  | paths: /a, auth: {service: a, path: /}         | false
          service: shop, paths: /a                  | paths: [/a, /b], auth: {service: a, path: /}   | true
          paths: /a, auth: {service: a, path: /}    | paths: /a, auth: {service: a, path: /}         | false
          """)
  void authThatLosesAConflictClosesItsServiceIfThatLeavesAWayUnchecked(
      String older, String newer, boolean closed) {
    RouteTable table =
        RouteTable.of(
            List.of(
                new RouteTable.Declared(route("older", older), Instant.EPOCH),
                new RouteTable.Declared(route("newer", newer), Instant.MAX)));

    assertThat(table.conflicts()).containsOnlyKeys("newer");
    assertThat(table.closureOf("pay").isPresent()).isEqualTo(closed);
  }

  private static Route route(String fields) {
    return route("r", fields);
  }

  private static Route route(String name, String fields) {
    String spec = "{" + (fields.startsWith("service:") ? "" : "service: pay, ") + fields + "}";
    return RouteParser.parse(name, JsonMapper.shared().valueToTree(new Yaml().load(spec)));
  }
}
