package dev.rollcall.controller.nginx;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.TrialMark;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.text.NamePatterns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NginxRendererTest {
  @Test
  void namesEachInstanceInACommentThatItsIdCannotEscape() {
    String file =
        Renderings.of(
            List.of(
                Instances.at("pay", "pay-1", "10.0.0.1", 80),
                Instances.at("pay", "x;} $y", "::1", 81)));

    assertThat(file)
        .contains(
            "  server 10.0.0.1:80 max_fails=0; # pay-1\n",
            "  server [::1]:81 max_fails=0; # x%3B%7D%20%24y\n");
  }

  @Test
  void aPoolHasOnlyItsOwnRoutesAndTheServicesThatItLists() {
    Exposure exposure =
        new Exposure(
            "public",
            "localhost",
            new NamePatterns(List.of("web-*")),
            false,
            NamePatterns.NONE,
            true,
            true);
    List<Instance> instances =
        Stream.of("open", "hidden", "web-a").map(name -> Instances.at(name, "a")).toList();

    String file =
        Renderings.of(
                exposure,
                Teams.NONE,
                instances,
                "shop: {service: open, paths: /shop, pools: public}",
                "inside: {service: hidden, paths: /secret}",
                "usual: {service: hidden, balance: LeastConnections}",
                "limits: {service: open, timeout: 7s}")
            .text(1);

    assertThat(file)
        .contains("service.open {", "/web-a http://", "7000ms")
        .doesNotContain("hidden", "secret", "/open http://");
  }

  @Test
  void namesOfUpstreamsDifferFromTheirStartAndStaySortedByService() {
    String file =
        Renderings.of(
            IntStream.range(100, 200).mapToObj(n -> Instances.at("service-" + n, "a")).toList());

    List<String> names =
        Pattern.compile("upstream (\\S+)")
            .matcher(file)
            .results()
            .map(each -> each.group(1))
            .toList();
    assertThat(names.stream().map(name -> name.substring(0, 4)).distinct()).hasSizeGreaterThan(95);
    assertThat(names.stream().map(name -> name.substring(4)).toList())
        .startsWith(".service.service-100")
        .isSorted();
  }

  @Test
  void overGenerationsEachServerComesFirstAboutEquallyOften() {
    Rendering rendering =
        Renderings.of(
            Renderings.USUAL,
            Teams.NONE,
            IntStream.range(0, 4)
                .mapToObj(n -> Instances.at("pay", "i" + n, "10.0.0.1", 1 + n))
                .toList());

    Map<String, Long> firsts =
        IntStream.range(0, 1000)
            .mapToObj(rendering::text)
            .map(text -> text.lines().filter(line -> line.contains("max_fails")).findFirst())
            .collect(groupingBy(Optional::orElseThrow, Collectors.counting()));

    assertThat(firsts.values()).hasSize(4).allMatch(count -> count > 200);
  }

  @Test
  void aFileGrowsWithTheSumOfHostsAndPathsAndNotTheirProduct() throws Exception {
    assertThat(hostsAndPaths(100, false).length())
        .isLessThan(2 * hostsAndPaths(50, false).length());
    assertThat(hostsAndPaths(100, true).length()).isLessThan(2 * hostsAndPaths(50, true).length());
    RealNginx.assertAccepts(hostsAndPaths(100, false));
    RealNginx.assertAccepts(hostsAndPaths(100, true));
  }

  @Test
  void aBusyServiceComesFirstAndKeepsMoreConnections() {
    Services services = Services.of(List.of(Instances.at("blog", "a"), Instances.at("shop", "a")));
    TrafficLog traffic = new TrafficLog("127.0.0.1:9", "tag", 1, 1, Set.of("shop"), Set.of());

    String file =
        new NginxRenderer(Renderings.USUAL, Teams.NONE)
            .render(services, RouteTable.EMPTY, Optional.of(traffic))
            .text(1);

    assertThat(file)
        .containsSubsequence("service.shop {", "keepalive 64;", "service.blog {", "keepalive 16;");
  }

  @Test
  void theOrderOfRegistrationDoesNotMatter() {
    List<Instance> instances =
        new ArrayList<>(
            IntStream.range(0, 50)
                .mapToObj(n -> Instances.at("s" + n % 7, "i" + n, "10.0.0." + n, 80))
                .toList());
    String first = Renderings.of(instances);
    Collections.shuffle(instances, new Random(1));

    assertThat(Renderings.of(instances)).isEqualTo(first);
  }

  @Test
  void nginxLoadsTheLongestNameAmongAThousandServices() throws Exception {
    List<Instance> instances =
        new ArrayList<>(
            IntStream.range(0, 10_000)
                .mapToObj(n -> Instances.at("service-" + n % 1000, "i" + n, "10.0.0.1", 1 + n))
                .toList());
    instances.add(Instances.at("n".repeat(63), "a", "10.0.0.1", 80));

    RealNginx.assertAccepts(Renderings.of(instances));
  }

  private static String hostsAndPaths(int count, boolean inOneRoute) {
    List<String> hosts = IntStream.range(100, 100 + count).mapToObj(n -> "h" + n).toList();
    List<String> paths = hosts.stream().map("/"::concat).toList();
    Stream<String> routes =
        inOneRoute
            ? Stream.of("all: {service: pay, hosts: " + hosts + ", paths: " + paths + "}")
            : hosts.stream()
                .flatMap(
                    name ->
                        Stream.of(
                            name + ": {service: pay, hosts: " + name + "}",
                            name + "-path: {service: pay, paths: /" + name + "}"));
    return Renderings.of(List.of(Instances.at("pay", "a")), routes.toArray(String[]::new));
  }

  @Test
  void aTrialDividesEachShareOfARouteWithASplitOfItsOwn() {
    TrialMark onTrial = new TrialMark(TrialMark.Kind.ON_TRIAL, 10, "");
    List<Instance> instances =
        List.of(
            versioned("pay", "old", "v1"),
            versioned("pay", "new", "v1").withTrial(onTrial),
            versioned("pay", "other", "v2"),
            versioned("pay", "next", "v2").withTrial(new TrialMark(TrialMark.Kind.WAITING, 0, "")));

    String file =
        Renderings.of(
            instances,
            "own: {service: pay, paths: /own, split: [{version: v1, percent: 50}, {version: v2,"
                + " percent: 50}]}");

    assertThat(file)
        .containsPattern("5.00% http://\\w+.share0.own;\\s+45.00% http://\\w+.share1.own;\\s+[*]")
        .doesNotContain("# next");
  }

  @Test
  void trialsOfServicesWithNoRouteShareNoUpstream() {
    List<Instance> instances =
        Stream.of("pay", "shop")
            .flatMap(
                service ->
                    Stream.of(
                        versioned(service, service + "-old", "v1"),
                        versioned(service, service + "-new", "v2")
                            .withTrial(new TrialMark(TrialMark.Kind.ON_TRIAL, 10, ""))))
            .toList();

    assertThat(Renderings.of(instances)).contains("# pay-new", "# shop-new");
  }

  private static Instance versioned(String service, String id, String version) {
    Instance plain = Instances.at(service, id);
    return plain.withRegistration(
        plain.registration().withTraits(new Traits(1, null, version, Map.of())));
  }

  @Test
  void aFailedVersionEmptiesNoRouteThatGaveItEverything() {
    List<Instance> instances =
        List.of(
            versioned("pay", "old", "v1"),
            versioned("pay", "new", "v2").withTrial(new TrialMark(TrialMark.Kind.FAILED, 0, "")));

    assertThat(
            Renderings.of(
                instances,
                "own: {service: pay, paths: /own, split: [{version: v1, percent: 0}, {version: v2,"
                    + " percent: 100}]}"))
        .containsPattern("own:0 http://\\w+.route.own;")
        .doesNotContain("# new");
  }
}
