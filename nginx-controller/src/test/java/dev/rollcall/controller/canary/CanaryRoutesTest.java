package dev.rollcall.controller.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.text.NamePatterns;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class CanaryRoutesTest {
  private final Route route =
      RouteParser.parse("pay", new JsonMapper().readTree("{\"service\": \"pay\", \"canary\": {}}"));
  private final RouteTable table =
      RouteTable.of(List.of(new RouteTable.Declared(route, Instant.EPOCH)));
  private final Service service = new Service("pay", List.of(Instances.at("pay", "a")));

  @Test
  void aCanaryNeedsAGatewayThatServesItsServiceAndCountsRequests() {
    assertThat(refusal(NamePatterns.ALL, true)).isEmpty();
    assertThat(refusal(NamePatterns.ALL, false).orElseThrow()).contains("traffic-metrics");
    assertThat(refusal(NamePatterns.NONE, true).orElseThrow()).contains("needs a route");
  }

  private Optional<String> refusal(NamePatterns automatic, boolean counts) {
    Exposure exposure =
        new Exposure("default", "localhost", automatic, false, NamePatterns.NONE, true, counts);
    return new CanaryRoutes(
            new LocalPools(List.of(new LocalPools.Pool(exposure, null, null)), pool -> false))
        .refusalOf(route, table, service);
  }
}
