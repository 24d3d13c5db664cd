package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/** Renders files from routes that are written as "NAME: SPEC", or for a team "TEAM/NAME: SPEC". */
final class Renderings {

  static final Exposure USUAL =
      Exposure.ofDefaultPool(new GatewaySettings("localhost", true, false, true, true));

  private Renderings() {}

  static String of(List<Instance> instances, String... routes) {
    return of(USUAL, Teams.NONE, instances, routes).text(1);
  }

  static Rendering of(Exposure exposure, Teams teams, List<Instance> instances, String... routes) {
    return new NginxRenderer(exposure, teams)
        .render(
            Services.of(instances),
            RouteTable.of(Stream.of(routes).map(each -> declare(each, teams)).toList()),
            Optional.empty());
  }

  private static RouteTable.Declared declare(String text, Teams teams) {
    String[] halves = text.split(": ", 2);
    String[] name = halves[0].split("/", -1);
    Route route =
        RouteParser.parse(
            name[name.length - 1], JsonMapper.shared().valueToTree(new Yaml().load(halves[1])));
    return new RouteTable.Declared(
        name.length == 1 ? route : route.declaredBy(teams.of(name[0]).orElseThrow()),
        Instant.EPOCH);
  }
}
