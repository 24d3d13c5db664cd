package dev.rollcall.api.eureka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Unknowns;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EurekaRulesTest {

  private static final OptionalLong NO_TIME = OptionalLong.empty();

  @ParameterizedTest
  @CsvSource({
    "UP, , DOWN, DOWN",
    "UP, , STARTING, STARTING",
    "STARTING, , UP, UP",
    "DOWN, , OUT_OF_SERVICE, OUT_OF_SERVICE",
    "UP, , OUT_OF_SERVICE, UP",
    "OUT_OF_SERVICE, , UP, UP",
    "UP, OUT_OF_SERVICE, UP, OUT_OF_SERVICE",
    "UP, OUT_OF_SERVICE, DOWN, DOWN",
    "OUT_OF_SERVICE, UP, OUT_OF_SERVICE, UP",
    "UP, , nonsense, UNKNOWN"
  })
  void registeringAgainGivesEurekasStatus(
      String first, Status override, String second, Status expected) {
    Instance stored = register(null, status(first)).withOverride(override);

    assertThat(register(stored, status(second)).effectiveStatus()).isEqualTo(expected);
  }

  @Test
  void aRegistrationThatWasOvertakenChangesNothing() {
    Instance stored = register(null, "'lastDirtyTimestamp': 2");

    assertThat(register(stored, "'lastDirtyTimestamp': 1", status("DOWN"))).isEqualTo(stored);
  }

  @Test
  void aClientsOwnOverrideCountsOnlyIfNoneIsStored() {
    Instance stored = register(null, "'overriddenStatus': 'OUT_OF_SERVICE'");

    assertThat(register(stored, "'overriddenStatus': 'UP'").override())
        .isEqualTo(Status.OUT_OF_SERVICE);
    assertThat(register(null, "'overriddenStatus': 'UNKNOWN'").override()).isNull();
  }

  @Test
  void anOverrideReplacesAReportedDownOfAEurekaClientButNotOfANativeInstance() {
    Instance nativeInstance = Instances.at("pay", "a");
    Instance down =
        nativeInstance.withRegistration(nativeInstance.registration().withStatus(Status.DOWN));

    assertThat(
            EurekaRules.setOverride(register(null, status("DOWN")), Status.UP, NO_TIME)
                .effectiveStatus())
        .isEqualTo(Status.UP);
    assertThat(EurekaRules.setOverride(down, Status.UP, NO_TIME).effectiveStatus())
        .isEqualTo(Status.DOWN);
  }

  @Test
  void settingTheStatusThatAnInstanceHasStoresNothing() {
    assertThat(EurekaRules.setOverride(register(null), Status.UP, NO_TIME).override()).isNull();
  }

  @Test
  void removingAnOverrideMakesTheClientRegisterAgainUnlessAStatusIsGiven() {
    Instance withheld = register(null).withOverride(Status.OUT_OF_SERVICE);

    assertThat(
            mustRegisterAgain(
                EurekaRules.removeOverride(withheld, Optional.empty(), NO_TIME), NO_TIME))
        .isTrue();
    assertThat(
            EurekaRules.removeOverride(withheld, Optional.of(Status.UP), NO_TIME).effectiveStatus())
        .isEqualTo(Status.UP);
  }

  @ParameterizedTest
  @CsvSource({"4, false", "5, false", "6, true"})
  void aHeartbeatFromAClientThatHasChangedSinceAsksForARegistration(long dirtyAt, boolean asks) {
    assertThat(
            mustRegisterAgain(register(null, "'lastDirtyTimestamp': 5"), OptionalLong.of(dirtyAt)))
        .isEqualTo(asks);
  }

  @Test
  void aClientsOwnRegistrationReplacesTheBridgesCopyEvenIfOlder() {
    Instance copy =
        register(null, "'lastDirtyTimestamp': 9", "'metadata': {'rollcall.origin': 'eureka'}");

    assertThat(mustRegisterAgain(copy, NO_TIME)).isTrue();
    assertThat(Origin.isImported(register(copy, "'lastDirtyTimestamp': 1"))).isFalse();
  }

  @Test
  void anOverrideFromALaterReleaseWithholdsTrafficAndOutlastsRegistration() {
    Instance later =
        register(null)
            .withOverride(Status.UNKNOWN)
            .withUnknowns(new Unknowns(Map.of(), Map.of(), Map.of("override", "LATER")));

    assertThat(InstanceDocument.status(later)).isEqualTo(Status.UNKNOWN);
    assertThat(mustRegisterAgain(later, NO_TIME)).isFalse();
    assertThat(register(later).unknowns()).isEqualTo(later.unknowns());
  }

  @Test
  void mergedMetadataSetsWeightAndZone() {
    Instance merged =
        EurekaRules.mergeMetadata(
            register(null, "'metadata': {'zone': 'east'}"), Map.of("weight", " 3"));

    assertThat(merged.traits().weight()).isEqualTo(3);
    assertThat(merged.traits().zone()).isEqualTo("east");
  }

  @ParameterizedTest
  @ValueSource(strings = {"8080", "'8080'", "{'$':8080}", "{'@enabled':true,'$':'8080'}"})
  void everyShapeOfPortGivesTheSameRecord(String port) {
    assertThat(
            InstanceDocument.of(register(null, "'port': " + port), InstanceDocument.Action.ADDED)
                .path("port"))
        .hasToString("{\"$\":8080,\"@enabled\":\"true\"}");
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 90", "20, 20, 40", "5, 15, 15"})
  void theTtlIsTheClientsOwnAndAtLeastTwoHeartbeats(int interval, int duration, int ttl) {
    Instance instance =
        register(
            null,
            "'leaseInfo': {'renewalIntervalInSecs': %d, 'durationInSecs': %d}"
                .formatted(interval, duration));

    assertThat(instance.registration().lifetime().ttlSeconds()).isEqualTo(ttl);
  }

  @Test
  void anOperatorsOutOfServiceOutlastsTheClientsOwn() {
    Instance withheld =
        EurekaRules.setOverride(
            register(null, status("OUT_OF_SERVICE")), Status.OUT_OF_SERVICE, NO_TIME);

    assertThat(register(withheld, status("UP")).effectiveStatus()).isEqualTo(Status.OUT_OF_SERVICE);
  }

  @ParameterizedTest
  @CsvSource({
    "STARTING, 5, UP, UP, false",
    "DOWN, 5, UP, UP, false",
    "UP, 5, DOWN, UP, true",
    "DOWN, 2, UP, DOWN, true",
    "UP, 2, UP, UP, false",
    "UP, 5, OUT_OF_SERVICE, UP, false"
  })
  void aHeartbeatMendsAStatusThatCameOutOfOrderOrFromALaterClock(
      String stored, long dirtyAt, Status said, Status atOnce, boolean asks) {
    Heartbeat heartbeat = new Heartbeat(Optional.of(said), OptionalLong.of(dirtyAt));

    Instance corrected =
        heartbeat.correct(
            heartbeat.correct(register(null, status(stored), "'lastDirtyTimestamp': 5")));

    assertThat(corrected.effectiveStatus()).isEqualTo(atOnce);
    assertThat(heartbeat.mustRegisterAgain(corrected)).isEqualTo(asks);
    if (asks) {
      assertThat(
              register(corrected, status(said.name()), "'lastDirtyTimestamp': " + dirtyAt)
                  .effectiveStatus())
          .isEqualTo(said);
    }
  }

  private static boolean mustRegisterAgain(Instance instance, OptionalLong dirtyAt) {
    return new Heartbeat(Optional.empty(), dirtyAt).mustRegisterAgain(instance);
  }

  private static String status(String name) {
    return "'status': '" + name + "'";
  }

  private static Instance register(Instance existing, String... fields) {
    Submission submission = Submissions.of("a", fields);
    return EurekaRules.register(
        Optional.ofNullable(existing), submission, submission.at("10.0.0.1"), Instant.EPOCH);
  }
}
