package dev.rollcall.controller.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class SlowStartsTest {
  private static final RouteTable TABLE =
      RouteTable.of(
          List.of(
              new RouteTable.Declared(
                  RouteParser.parse(
                      "pay",
                      JsonMapper.shared().readTree("{\"service\": \"pay\", \"slowStart\": 40}")),
                  Instant.EPOCH)));

  private final SlowStarts slowStarts = new SlowStarts();
  private final Instance old = Instances.at("pay", "old");
  private final Instance fresh = Instances.at("pay", "fresh");

  @Test
  void anInstanceThatBecomesRoutableRisesInFourStepsAndThoseThatWereThereAreWarm() {
    assertThat(at(0, old)).isEmpty();

    assertThat(
            IntStream.of(1, 10, 11, 21, 31, 41)
                .mapToObj(second -> at(second, old, fresh, Instances.at("other", "a"))))
        .containsExactly(percent(10), percent(10), percent(25), percent(50), percent(75), Map.of());
  }

  @Test
  void itStartsOverAfterATimeOutOfTraffic() {
    at(0, old, fresh);
    at(1, old, fresh.withOverride(Status.OUT_OF_SERVICE));

    assertThat(at(99, old, fresh)).isEqualTo(percent(10));
  }

  private Map<InstanceKey, Integer> at(int second, Instance... instances) {
    return slowStarts.percents(
        Services.of(List.of(instances)), TABLE, Instant.ofEpochSecond(second));
  }

  private Map<InstanceKey, Integer> percent(int percent) {
    return Map.of(fresh.key(), percent);
  }
}
