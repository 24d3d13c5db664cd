package dev.rollcall.controller.nginx;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.TrialMark;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.text.NamePatterns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import tools.jackson.databind.json.JsonMapper;

class RenderedFilePropertiesTest {
  private static final String HOSTILE = "ab1;{}$\"'\\#/ ~*.-_é";

  /** Its space is escaped wherever a user's text may stand. */
  private static final String INTRUDER = "deny all";

  private static final Sites SITES =
      new Sites(
          "own",
          List.of(
              new Sites.Peer(
                  "a;\n" + INTRUDER.replace(" ", ""),
                  0,
                  "default",
                  List.of("10.2.0.1:8444"),
                  Map.of(
                      "pay",
                      Protocol.HTTP,
                      "default",
                      Protocol.HTTP,
                      "absent",
                      Protocol.HTTP,
                      "none",
                      Protocol.GRPC)),
              new Sites.Peer(
                  "far", 1, "include", List.of("[fd00::1]:443"), Map.of("pay", Protocol.HTTP))),
          Set.of("pay", "default", "absent", "none"));

  @Property(tries = 60, seed = "20261225")
  void nginxAcceptsWhateverTheCatalogAndTheRouteParserAccept(
      @ForAll("catalogs") List<Instance> instances,
      @ForAll("routeSpecs") List<Map<String, Object>> specs,
      @ForAll boolean automatic,
      @ForAll boolean export,
      @ForAll boolean withPeers)
      throws Exception {
    List<RouteTable.Declared> routes = new ArrayList<>();
    for (Map<String, Object> spec : specs) {
      try {
        routes.add(
            new RouteTable.Declared(
                RouteParser.parse("r" + routes.size(), JsonMapper.shared().valueToTree(spec)),
                Instant.EPOCH));
      } catch (InvalidInputException refused) {
        assertThat(refused.getMessage()).startsWith(refused.field());
      }
    }
    Statistics.collect(routes.size() >= 3);
    Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 30));
    String file =
        new NginxRenderer(
                Exposure.ofDefaultPool(
                    new GatewaySettings("apps.example.com", automatic, export, true, true),
                    withPeers
                        ? new NamePatterns(List.of("pay", "default", "a*", "_*", "{" + INTRUDER))
                        : NamePatterns.NONE),
                Teams.NONE)
            .render(
                Services.of(
                    Lists.transform(instances, RenderedFilePropertiesTest::sometimesOnTrial)),
                RouteTable.of(routes),
                Optional.of(
                    new TrafficLog(
                        "[::1]:9", "tag", 1, 10_000, Set.of(), Set.of("default", "pay"))),
                Map.of(),
                withPeers ? SITES : Sites.NONE)
            .text(1);
    for (String feature :
        List.of(
            "$rollcall_pin_",
            "grpc_pass",
            "$rollcall_peer_name",
            "proxy_redirect",
            "auth_request ",
            "error_page 502 504 = @ask-",
            "limit_req ",
            "$rollcall_cors_")) {
      Statistics.label(feature)
          .collect(file.contains(feature))
          .coverage(coverage -> coverage.check(true).percentage(share -> share > 10));
    }

    RealNginx.assertAccepts(file);
    assertThat(file.replaceAll(" # [\\w.:% -]*\n", "\n")).doesNotContain(INTRUDER);
  }

  @Provide
  Arbitrary<List<Map<String, Object>>> routeSpecs() {
    Arbitrary<Object> split =
        Combinators.combine(sometimesHostile("v1", "v3"), Arbitraries.integers().between(0, 100))
            .as(
                (version, percent) ->
                    List.of(
                        Map.of("version", version, "percent", percent),
                        Map.of("version", "v2", "percent", 100 - percent)));
    Arbitrary<Map<String, Object>> matching =
        Combinators.combine(
                sometimesHostile("pay", "default", "none", "absent"),
                sometimesHostile(
                        "a.test",
                        "localhost",
                        "default",
                        "include",
                        "A.TEST.",
                        "x.".repeat(126) + "y")
                    .list()
                    .ofMaxSize(2),
                sometimesHostile(
                        "/",
                        "/**",
                        "/api",
                        "/api/**",
                        "/api/sms",
                        "/a+b,c=d:@~.x",
                        "/=",
                        "/@a",
                        "/" + "p".repeat(199))
                    .list()
                    .ofMaxSize(2),
                sometimesHostile("true", "false"))
            .as(
                (service, hosts, paths, strip) ->
                    Map.of(
                        "service", service, "hosts", hosts, "paths", paths, "stripPrefix", strip));
    Arbitrary<Map<String, Object>> behaviour =
        Combinators.combine(
                sometimesHostile("", "1ms", "24h"),
                sometimesHostile("", "1", "1024Gi"),
                sometimesHostile("RoundRobin", "least-connections", "ClientAddressHash", "Cookie"),
                sometimesHostile("", "east"),
                Arbitraries.oneOf(split, Arbitraries.just(List.of())))
            .as(
                (timeout, size, balance, zone, shares) ->
                    Map.of(
                        "timeout",
                        timeout,
                        "maxBodySize",
                        size,
                        "balance",
                        balance,
                        "preferZone",
                        zone,
                        "split",
                        shares));
    return Combinators.combine(
            matching,
            behaviour,
            pins().list().ofMaxSize(2),
            Arbitraries.of(true, false),
            guards().list().ofMaxSize(3))
        .as(
            (first, second, pins, redirects, guards) -> {
              Map<String, Object> spec = new HashMap<>(first);
              spec.putAll(second);
              guards.forEach(spec::putAll);
              spec.putAll(Map.of("pins", pins, "rewriteRedirects", redirects));
              spec.remove("stripPrefix", "false");
              return spec;
            })
        .list()
        .ofMinSize(8)
        .ofMaxSize(20);
  }

  private static Instance sometimesOnTrial(Instance instance) {
    int port = instance.endpoint().port();
    return port % 3 == 0
        ? instance.withTrial(
            new TrialMark(List.of(TrialMark.Kind.values()).get(port % 4), 1 + port % 100, ""))
        : instance;
  }

  private static Arbitrary<Map<String, Object>> guards() {
    Arbitrary<String> header =
        sometimesHostile("X-User", "x_user", "Authorization", "1", "a-b_c-d-e-" + "n".repeat(36));
    return Arbitraries.oneOf(
        Combinators.combine(
                sometimesHostile("pay", "default", "absent"),
                sometimesHostile("/", "/a?b=%7B&c", "/" + "p".repeat(199)),
                header.list().ofMaxSize(3))
            .as(
                (service, path, headers) ->
                    Map.of(
                        "auth",
                        Map.of("service", service, "path", path, "responseHeaders", headers))),
        header.map(
            name ->
                Map.of("rateLimit", Map.of("perSecond", 1_000_000, "burst", 0, "header", name))),
        sometimesHostile("*", "https://*.a.test", "http://[::1]:80", "a+b://" + "o".repeat(249))
            .map(origin -> Map.of("cors", Map.of("origins", origin))),
        sometimesHostile("403", "429, 504")
            .map(statuses -> Map.of("retry", Map.of("statuses", statuses, "onTimeout", true))));
  }

  private static Arbitrary<Map<String, String>> pins() {
    return Combinators.combine(
            Arbitraries.of("header", "cookie"),
            sometimesHostile("X-Canary", "a_b", "n".repeat(64)),
            Arbitraries.oneOf(
                hostileText(), Arbitraries.of("default", "~(", "$host", "界".repeat(255))),
            sometimesHostile("v1", "v2"))
        .as(
            (source, name, value, version) ->
                Map.of(source, name, "equals", value, "version", version));
  }

  private static Arbitrary<String> hostileText() {
    return Arbitraries.oneOf(
        Arbitraries.strings()
            .withChars(HOSTILE)
            .ofMinLength(1)
            .ofMaxLength(255)
            .filter(each -> !each.isBlank()),
        Arbitraries.of("\" a; } ", "; ", "\\\"; ", "界".repeat(240))
            .map(start -> start + INTRUDER + "; #"));
  }

  private static Arbitrary<String> sometimesHostile(String... usual) {
    Arbitrary<String> suffix =
        Arbitraries.strings()
            .withChars(HOSTILE + "\n\0")
            .ofMinLength(1)
            .ofMaxLength(3)
            .injectNull(0.93)
            .withoutEdgeCases();
    return Combinators.combine(Arbitraries.of(usual), suffix)
        .as((start, end) -> end == null ? start : start + end);
  }

  @Provide
  Arbitrary<List<Instance>> catalogs() {
    Arbitrary<String> text = hostileText();
    Arbitrary<Endpoint> endpoints =
        Combinators.combine(
                Arbitraries.of(Protocol.HTTP, Protocol.HTTP, Protocol.GRPC, Protocol.TCP),
                Arbitraries.of(Scheme.HTTP, Scheme.HTTPS),
                Arbitraries.oneOf(text, Arbitraries.of("pay.test", "default", "h".repeat(255))),
                Arbitraries.of("10.0.0.1", "10.0.0.2", "::1", "2001:db8::7").injectNull(0.1),
                Arbitraries.integers().between(-1, 65_536))
            .as(Endpoint::new);
    Arbitrary<Traits> traits =
        Combinators.combine(
                Arbitraries.integers().between(0, Limits.MAX_WEIGHT),
                    Arbitraries.oneOf(text, Arbitraries.just("east")),
                Arbitraries.oneOf(text, Arbitraries.of("v1", "v2")),
                    Arbitraries.maps(text, text).ofMaxSize(2))
            .as(Traits::new);
    return Combinators.combine(
            Arbitraries.oneOf(serviceNames(), Arbitraries.of("pay", "default"), text),
            text,
            endpoints,
            Arbitraries.of(Status.UP, Status.UP, Status.UP, Status.DOWN),
            traits)
        .as(Instances::of)
        .list()
        .ofMinSize(15)
        .ofMaxSize(60);
  }

  private static Arbitrary<String> serviceNames() {
    return Arbitraries.oneOf(
        Arbitraries.of(
            "default",
            "include",
            "hostnames",
            "volatile",
            "none",
            "localhost",
            "PAY",
            "pay",
            "10.0.0.1",
            "unix"),
        Arbitraries.strings().withChars("ab1._-").ofMinLength(1).ofMaxLength(63));
  }
}
