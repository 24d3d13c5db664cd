package dev.rollcall.controller.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutageTest {
  private static final Instant START = Instant.EPOCH;
  private static final Instance INSTANCE = Instances.at("pay", "a", "10.0.0.1", 80);
  private static final Services SERVICES = Services.of(List.of(INSTANCE));

  private final Outage outage = new Outage();

  @Test
  void failuresThatAreNotInARowGuardNothing() {
    outage.canaryFailed(SERVICES, START);
    outage.canaryPassed();
    outage.canaryFailed(SERVICES, START);

    assertThat(outage.guarded(SERVICES, START)).isEmpty();
  }

  @Test
  void guardingEndsByItselfOnceInstancesHaveHadTimeToResume() {
    failTwice();

    assertThat(outage.guarded(SERVICES, START.plusSeconds(9))).containsExactly(INSTANCE);
    assertThat(outage.guarded(SERVICES, START.plusSeconds(10))).isEmpty();
    assertThat(outage.isRegistryDown()).isFalse();
  }

  @Test
  void anInstanceThatRegisteredAfterTheOutageIsNotGuarded() {
    failTwice();
    Instance newcomer = Instance.of(INSTANCE.key(), INSTANCE.registration(), START.plusSeconds(1));

    assertThat(outage.guarded(Services.of(List.of(newcomer)), START.plusSeconds(2))).isEmpty();
  }

  private void failTwice() {
    outage.canaryFailed(SERVICES, START);
    outage.canaryFailed(SERVICES, START);
    outage.canaryPassed();
  }
}
