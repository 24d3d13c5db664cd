package dev.rollcall.controller.guard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.health.Prober;
import dev.rollcall.core.catalog.ManualClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class CanaryTest {
  private final ManualClock clock = new ManualClock();
  private final Canary canary =
      new Canary(
          new Prober(),
          new GuardSettings(List.of(URI.create("http://127.0.0.1:1"))),
          clock,
          new SimpleMeterRegistry());

  @Test
  void failuresThatAreNotInARowAreNoOutage() {
    List.of(false, true, false).forEach(canary::note);

    assertThat(canary.lastOutage()).isEmpty();
  }

  @Test
  void anOutageLastsFromTheSecondFailureToTheNextPass() {
    List.of(false, false).forEach(canary::note);
    clock.advance(ofSeconds(5));
    assertThat(canary.lastOutage()).contains(clock.instant());

    canary.note(true);
    clock.advance(ofSeconds(5));
    assertThat(canary.lastOutage()).contains(clock.instant().minusSeconds(5));
  }
}
