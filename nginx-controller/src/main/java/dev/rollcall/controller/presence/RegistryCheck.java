package dev.rollcall.controller.presence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.mirror.MirrorState;
import dev.rollcall.core.probe.Outcome;
import dev.rollcall.core.probe.Prober;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/**
 * Calls the registry each second as instances do. Its replicas can be well while a proxy or a
 * Service in front of them is not.
 */
@Component
final class RegistryCheck implements Looping {
  private static final Logger log = LoggerFactory.getLogger(RegistryCheck.class);
  private static final Duration INTERVAL = ofSeconds(1);
  private static final Duration RETRY_INTERVAL = ofMillis(500);
  private static final int FAILURES_FOR_AN_OUTAGE = 2;

  private final Prober prober;
  private final LeaseTable leases;
  private final List<String> urls;
  private final Counter failures;
  private volatile int failuresInARow;

  RegistryCheck(
      Prober prober,
      LeaseTable leases,
      MirrorState state,
      RegistryCheckSettings settings,
      MeterRegistry meters) {
    this.prober = prober;
    this.leases = leases;
    this.urls =
        settings.registryUrls().stream()
            .map(url -> url.toString().replaceFirst("/+$", "") + "/internal/canary/heartbeat")
            .toList();
    this.failures =
        Counter.builder("rollcall.guard.canary.failures")
            .description("Test heartbeats that did not get through the registry")
            .register(meters);
    Gauge.builder("rollcall.guard.active", () -> isFailing() || !state.kept().isEmpty() ? 1 : 0)
        .description("1 while the registry is out of reach, or an instance is kept")
        .register(meters);
  }

  @Override
  public List<Loop> loops() {
    return List.of(new Loop("Checking the registry", this::round));
  }

  void note(boolean passed) {
    boolean wasFailing = isFailing();
    failuresInARow = passed ? 0 : Math.min(failuresInARow + 1, FAILURES_FOR_AN_OUTAGE);
    if (!passed) {
      failures.increment();
    }
    if (isFailing() != wasFailing) {
      leases.noteRegistryInReach(passed);
      log.warn(
          passed
              ? "Heartbeats get through the registry again"
              : "Heartbeats do not get through the registry");
    }
  }

  private boolean isFailing() {
    return failuresInARow >= FAILURES_FOR_AN_OUTAGE;
  }

  private Duration round() {
    note(
        Boolean.TRUE.equals(
            Flux.fromIterable(urls)
                .flatMap(url -> prober.put(url, INTERVAL))
                .any(outcome -> outcome == Outcome.PASSED)
                .block()));
    return failuresInARow == 0 ? INTERVAL : RETRY_INTERVAL;
  }
}
