package dev.rollcall.controller.nginx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PeersRenderingTest {
  private final Sites sites =
      new Sites(
          "own",
          List.of(
              peer("far", 2, "10.3.0.1:8444", Protocol.HTTP),
              peer("near", 1, "10.2.0.1:8444", Protocol.HTTP),
              peer("other", 1, "[fd00::1]:8444", Protocol.GRPC)),
          Set.of("pay"));

  @Test
  void peersComeInTheOrderOfTheirPriorityIfTheyHaveTheServicesProtocol() {
    assertThat(render(Renderings.USUAL, RouteTable.EMPTY, Instances.at("pay", "a")))
        .containsPattern("server 10.2.0.1:8444 max_fails=0; # near\\s+server 10.3.0.1:8444 backup")
        .doesNotContain("fd00");
  }

  @Test
  void aClosedServiceNeitherFailsOverNorIsOffered() {
    Exposure exporting =
        Exposure.ofDefaultPool(
            new GatewaySettings("localhost", true, false, true, true), NamePatterns.ALL);

    assertThat(
            render(
                exporting,
                RouteTable.EMPTY.closing(Map.of("pay", "guard")),
                Instances.at("pay", "a"),
                Instances.at("shop", "a")))
        .contains("+pay invalid-auth;", "'${rollcall_list}\"shop\":\"HTTP\"'")
        .doesNotContain(".peers");
  }

  @Test
  void aPoolGetsNoServiceFromAPeerThatItWouldNotServeItself() {
    Exposure pool =
        new Exposure(
            "public", "localhost", NamePatterns.NONE, false, NamePatterns.NONE, true, true);

    assertThat(render(pool, RouteTable.EMPTY)).doesNotContain("pay", ".peers");
  }

  private String render(Exposure exposure, RouteTable table, Instance... instances) {
    return new NginxRenderer(exposure, Teams.NONE)
        .render(Services.of(List.of(instances)), table, Optional.empty(), Map.of(), sites)
        .text(1);
  }

  private static Sites.Peer peer(String name, int priority, String address, Protocol protocol) {
    return new Sites.Peer(name, priority, name, List.of(address), Map.of("pay", protocol));
  }

  @Test
  void aServiceIsOfferedOnlyWithItsLoginServiceAndWithTheHeadersOfEveryPoolClaimed() {
    Exposure exporting =
        Exposure.ofDefaultPool(
            new GatewaySettings("localhost", false, false, true, true), NamePatterns.ALL);

    String file =
        Renderings.of(
                exporting,
                Teams.NONE,
                List.of(Instances.at("pay", "a"), Instances.at("shop", "a")),
                "pay: {service: pay, auth: {service: absent, path: /}}",
                "shop: {service: shop, paths: /a, pools: inner, auth: {service: pay, path: /,"
                    + " responseHeaders: X-User}}")
            .text(1);

    assertThat(file)
        .contains("'${rollcall_list}\"shop\":\"HTTP\"'", "X-User $rollcall_checked_x_user;");
  }
}
