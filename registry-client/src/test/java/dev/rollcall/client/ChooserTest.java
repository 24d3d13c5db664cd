package dev.rollcall.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChooserTest {

  private static final List<Instance> INSTANCES =
      List.of(instance("heavy", 9, "east"), instance("light", 1, "west"));

  @ParameterizedTest
  @CsvSource({", 900, 1100", "WEST, 10000, 10000", "north, 900, 1100"})
  void choosesByWeightAndPrefersAZoneThatHasInstances(String zone, long least, long most) {
    Random random = new Random(1);

    long light =
        Stream.generate(() -> Chooser.choose(INSTANCES, zone, random).orElseThrow().id())
            .limit(10_000)
            .filter("light"::equals)
            .count();

    assertThat(light).isBetween(least, most);
  }

  @Test
  void choosesNoneOfNone() {
    assertThat(Chooser.choose(List.of(), "east", new Random(1))).isEmpty();
  }

  private static Instance instance(String id, int weight, String zone) {
    return new ListedInstance(
        id,
        URI.create("http://127.0.0.1"),
        "localhost",
        weight,
        Optional.of(zone),
        Optional.empty(),
        Map.of());
  }
}
