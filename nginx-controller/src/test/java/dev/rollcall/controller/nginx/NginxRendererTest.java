package dev.rollcall.controller.nginx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class NginxRendererTest {
  private static String render(List<Instance> instances) {
    return new NginxRenderer(new GatewaySettings("localhost", true, false, true), Teams.NONE)
        .render(Services.of(instances), RouteTable.EMPTY, Optional.empty());
  }

  @Test
  void namesEachInstanceInACommentThatItsIdCannotEscape() {
    String file =
        render(
            List.of(
                Instances.at("pay", "pay-1", "10.0.0.1", 80),
                Instances.at("pay", "x;} $y", "::1", 81)));

    assertThat(file)
        .contains(
            "  server 10.0.0.1:80 max_fails=0; # pay-1\n",
            "  server [::1]:81 max_fails=0; # x%3B%7D%20%24y\n");
  }

  @Test
  void withoutAutomaticRoutesOnlyDeclaredServicesAreInTheFile() {
    Route route =
        RouteParser.parse(
            "r", JsonMapper.shared().valueToTree(Map.of("service", "open", "paths", "/shop")));
    Services services =
        Services.of(
            List.of(
                Instances.at("open", "a", "10.0.0.1", 80),
                Instances.at("hidden", "a", "10.0.0.2", 80)));

    String file =
        new NginxRenderer(new GatewaySettings("localhost", false, false, true), Teams.NONE)
            .render(services, new RouteTable(List.of(route), Map.of()), Optional.empty());

    assertThat(file)
        .contains("proxy_pass http://service.open;", "location / {\n      rewrite ^ no-route")
        .doesNotContain("hidden", "$rollcall_target");
  }

  @Test
  void aBusyServiceComesFirstAndKeepsMoreConnections() {
    Services services =
        Services.of(
            List.of(
                Instances.at("blog", "a", "10.0.0.1", 80),
                Instances.at("shop", "a", "10.0.0.2", 80)));
    TrafficLog traffic = new TrafficLog("127.0.0.1:9", "tag", 1, 1, Set.of("shop"));

    String file =
        new NginxRenderer(new GatewaySettings("localhost", true, false, true), Teams.NONE)
            .render(services, RouteTable.EMPTY, Optional.of(traffic));

    assertThat(file)
        .containsSubsequence(
            "upstream service.shop", "keepalive 64;", "upstream service.blog", "keepalive 16;");
  }

  @Test
  void theOrderOfRegistrationDoesNotMatter() {
    List<Instance> instances =
        new ArrayList<>(
            IntStream.range(0, 50)
                .mapToObj(n -> Instances.at("s" + n % 7, "i" + n, "10.0.0." + n, 80))
                .toList());
    String first = render(instances);
    Collections.shuffle(instances, new Random(1));

    assertThat(render(instances)).isEqualTo(first);
  }

  @Test
  void nginxLoadsTheLongestNameAmongAThousandServices() throws Exception {
    List<Instance> instances =
        new ArrayList<>(
            IntStream.range(0, 10_000)
                .mapToObj(n -> Instances.at("service-" + n % 1000, "i" + n, "10.0.0.1", 1 + n))
                .toList());
    instances.add(Instances.at("n".repeat(63), "a", "10.0.0.1", 80));

    RealNginx.assertAccepts(render(instances));
  }
}
