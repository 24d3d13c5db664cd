package dev.rollcall.controller.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.nginx.NginxRenderer;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.manifest.Kind;
import dev.rollcall.core.manifest.RouteFile;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A target for scripts/fuzz: any bytes give routes or problems, and the routes can be rendered. */
public final class RouteFileFuzzer {

  private static final NginxRenderer RENDERER =
      new NginxRenderer(
          Exposure.ofDefaultPool(new GatewaySettings("localhost", true, true, true, true)),
          Teams.NONE);
  private static final Services SERVICES =
      Services.of(List.of(Instances.at("pay", "a", "10.0.0.1", 80)));

  private RouteFileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] content) {
    RouteFile file = RouteFile.parse(content);
    assertThat(file.problems()).allMatch(problem -> problem.startsWith("line "));
    RENDERER
        .render(
            SERVICES,
            RouteTable.of(
                file.specs().row(Kind.ROUTE).entrySet().stream()
                    .map(
                        spec ->
                            new RouteTable.Declared(
                                RouteParser.parse(spec.getKey(), spec.getValue()), Instant.EPOCH))
                    .toList()),
            Optional.empty())
        .text(1);
  }
}
