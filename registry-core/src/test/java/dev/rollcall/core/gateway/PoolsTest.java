package dev.rollcall.core.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.store.Revision;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PoolsTest {

  private static final PoolReport ONE = pool("one", "gateway-a");
  private static final PoolReport TWO = pool("two", "gateway-b");

  @Test
  void aPoolWithNoLeaderStaysAndNamesTheCure() {
    Pools pools = Pools.of(List.of(ONE, TWO), ONE.progress(), leading("one"));

    assertThat(pools.all()).containsExactly(ONE, TWO);
    assertThat(pools.obstacleOf(ONE)).isEmpty();
    assertThat(pools.obstacle().orElseThrow()).contains("`rollcall gateways forget two default`");
  }

  @Test
  void withNoReportThereIsStillAPoolToWaitFor() {
    assertThat(Pools.NONE.all()).extracting(PoolReport::services).containsExactly(NamePatterns.ALL);
    assertThat(Pools.NONE.obstacle()).contains("No controller is running");
  }

  @Test
  void aLeaderThatHasYetToReportIsWaitedFor() {
    assertThat(Pools.of(List.of(ONE), ONE.progress(), leading("two")).all())
        .extracting(PoolReport::installation)
        .containsExactly("one", PoolReport.UNNAMED);
  }

  @Test
  void aLeaderOfTheLastReleaseSpeaksOnlyForItsOwnGateways() {
    Controllers older = new Controllers(Map.of("controller", Controllers.Role.LEADER), Map.of());

    assertThat(Pools.of(List.of(ONE, TWO), ONE.progress(), older).all())
        .extracting(PoolReport::installation)
        .containsExactly("two", PoolReport.UNNAMED);
  }

  private static Controllers leading(String installation) {
    return new Controllers(
        Map.of("controller", Controllers.Role.LEADER), Map.of("controller", installation));
  }

  private static PoolReport pool(String installation, String gateway) {
    return new PoolReport(
        installation,
        PoolReport.DEFAULT,
        NamePatterns.ALL,
        new GatewayReport(
            1,
            new Revision("e", 1),
            List.of(new GatewayReport.Gateway(gateway, true, 1, 1)),
            null));
  }
}
