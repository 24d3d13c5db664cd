package dev.rollcall.core.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenancesTest {
  private static final Instance EAST = in("pay", "a", "East");
  private static final Instance WEST = in("pay", "b", "west");

  @ParameterizedTest
  @CsvSource({
    "DB1.example., , , , true",
    "2001:db8::1, , , , true",
    "'[2001:DB8:0:0:0:0:0:1]', , , , true",
    "db1, , , , false",
    ", east, PAY, V1, true",
    ", east, pay, v2, false",
    ", west, pay, , false",
    ", , pa, , false"
  })
  void everyPartThatIsGivenMustMatch(
      String host, String zone, String service, String version, boolean matches) {
    assertThat(new Selector(host, zone, service, version).matches(EAST)).isEqualTo(matches);
  }

  @Test
  void aSelectorWithNoPartIsRefused() {
    assertThatThrownBy(() -> new Selector(null, null, null, null))
        .hasMessageContaining("must name a host");
  }

  @ParameterizedTest
  @CsvSource({"10.0.0.1:80", "db1:5432", "'[2001:db8::1]:80'", "http://db1"})
  void aHostWithAPortOrSchemeIsRefusedSinceItCouldNeverMatch(String host) {
    assertThatThrownBy(() -> new Selector(host, null, null, null)).hasMessageContaining("no port");
  }

  @Test
  void anEntryEmptiesAServiceTogetherWithTheOthersButNotWithTheOneItReplaces() {
    Maintenances entries = of(zone("first", "east"));
    Services services =
        Services.of(
            Stream.of(EAST, WEST, in("shop", "c", "east"), in("web", "d", "north"))
                .map(entries::mark)
                .toList());

    assertThat(entries.emptiedBy(zone("second", "west"), services, service -> 0))
        .containsExactly("pay");
    assertThat(entries.emptiedBy(zone("first", "west"), services, service -> 0)).isEmpty();
  }

  @Test
  void anEjectedInstanceDoesNotCountAsOneThatIsLeft() {
    Ejection mark = new Ejection(Instant.EPOCH, Duration.ofSeconds(30), 5, 5, "status 503", "own");
    Services services = Services.of(List.of(EAST, WEST.withEjection(mark)));

    assertThat(of().emptiedBy(zone("first", "east"), services, service -> 0))
        .containsExactly("pay");
  }

  @ParameterizedTest
  @CsvSource({"20, pay", "1000, "})
  void atALimitAnEntryCanStillBeReplaced(int limit, String service) {
    IntFunction<Maintenance> entry =
        number ->
            new Maintenance(
                "m" + number, new Selector(null, "east", service, null), null, null, Instant.EPOCH);
    Maintenances entries =
        of(IntStream.range(0, limit).mapToObj(entry).toArray(Maintenance[]::new));

    entries.requireRoomFor(entry.apply(0));
    assertThatThrownBy(() -> entries.requireRoomFor(entry.apply(limit)))
        .hasMessageContaining(limit + " maintenance entries");
  }

  private static Maintenances of(Maintenance... entries) {
    return new Maintenances(Maps.uniqueIndex(List.of(entries), Maintenance::name));
  }

  private static Maintenance zone(String name, String zone) {
    return new Maintenance(name, new Selector(null, zone, null, null), null, null, Instant.EPOCH);
  }

  private static Instance in(String service, String id, String zone) {
    return Instances.of(
        service,
        id,
        new Endpoint(Scheme.HTTP, "db1.Example", "2001:db8::1", 80),
        Status.UP,
        new Traits(1, zone, "v1", Map.of()));
  }
}
