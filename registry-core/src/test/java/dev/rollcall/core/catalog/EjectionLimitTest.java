package dev.rollcall.core.catalog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EjectionLimitTest {
  /** A digit is an ejection, by its time. "-" is well, and "x" is ejected and out of service. */
  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "1 -, -",
    "1 2, 1",
    "2 1 -, 1 -",
    "1 2 - -, - -",
    "3 1 2 -, 1 -",
    "x 1, 1",
    "x 1 -, -"
  })
  void atMostHalfOfTheOtherwiseRoutableAreOutAndTheOldestEjectionsGiveWay(
      String given, String routable) {
    List<String> states = List.of(given.split(" "));
    Service service =
        new Service(
            "pay",
            IntStream.range(0, states.size())
                .mapToObj(id -> instance(id, states.get(id)))
                .toList());

    assertThat(
            service.routable().stream()
                .map(each -> states.get(Integer.parseInt(each.key().id())))
                .collect(joining(" ")))
        .isEqualTo(routable);
    assertThat(service.instances())
        .allSatisfy(
            each ->
                assertThat(service.exclusions(each).isEmpty())
                    .isEqualTo(service.routable().contains(each)));
  }

  @Test
  void anEjectionOutlastsARegistrationButNotAMove() {
    Instance ejected = instance(0, "1");

    assertThat(ejected.withRegistration(ejected.registration().withStatus(Status.DOWN)).ejection())
        .isNotNull();
    assertThat(ejected.withRegistration(ejected.registration().withAddress("10.0.0.2")).ejection())
        .isNull();
  }

  private static Instance instance(int id, String state) {
    Instance well = Instances.at("pay", String.valueOf(id));
    Instance ejected =
        well.withEjection(
            new Ejection(
                Instant.ofEpochSecond(state.charAt(0)),
                Duration.ofSeconds(30),
                5,
                5,
                "status 503",
                "east"));
    return switch (state) {
      case "-" -> well;
      case "x" -> ejected.withOverride(Status.OUT_OF_SERVICE);
      default -> ejected;
    };
  }

  @Test
  void nothingOnTrialIsEjectedOrCountsTowardsTheHalf() {
    Ejection mark = new Ejection(Instant.EPOCH, Duration.ofSeconds(30), 5, 5, "status 500", "one");
    Service service =
        new Service(
            "pay",
            List.of(
                Instances.at("pay", "stable").withEjection(mark),
                Instances.at("pay", "new")
                    .withEjection(mark)
                    .withTrial(new TrialMark(TrialMark.Kind.ON_TRIAL, 5, ""))));

    assertThat(service.routable()).hasSize(2);
    assertThat(service.roomToEject()).isZero();
  }
}
