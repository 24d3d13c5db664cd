package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.health.Outcome;
import dev.rollcall.controller.health.Prober;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Sends a heartbeat through the registry each second, to learn whether instances' own can pass. */
@Component
final class Canary {
  private static final Logger log = LoggerFactory.getLogger(Canary.class);
  private static final Duration INTERVAL = ofSeconds(1);
  private static final Duration RETRY_INTERVAL = ofMillis(500);
  private static final int FAILURES_FOR_AN_OUTAGE = 2;

  private final Prober prober;
  private final SteadyClock clock;
  private final List<String> urls;
  private final Counter failures;
  private volatile int failuresInARow;
  private volatile @Nullable Instant outageEndedAt;

  Canary(Prober prober, GuardSettings settings, SteadyClock clock, MeterRegistry meters) {
    this.prober = prober;
    this.clock = clock;
    this.urls =
        settings.registryUrls().stream()
            .map(url -> url.toString().replaceFirst("/+$", "") + "/internal/canary/heartbeat")
            .toList();
    this.failures =
        Counter.builder("rollcall.guard.canary.failures")
            .description("Canary heartbeats that did not get through")
            .register(meters);
  }

  boolean isFailing() {
    return failuresInARow >= FAILURES_FOR_AN_OUTAGE;
  }

  /** When the registry was last out of reach. */
  Optional<Instant> lastOutage() {
    return Optional.ofNullable(isFailing() ? clock.instant() : outageEndedAt);
  }

  Duration send() {
    Instant began = clock.instant();
    note(
        Boolean.TRUE.equals(
            Flux.fromIterable(urls)
                .flatMap(url -> prober.call(HttpMethod.PUT, url, INTERVAL))
                .any(outcome -> outcome == Outcome.PASSED)
                .block()));
    return (failuresInARow == 1 ? RETRY_INTERVAL : INTERVAL)
        .minus(Duration.between(began, clock.instant()));
  }

  void note(boolean passed) {
    boolean wasFailing = isFailing();
    if (passed && wasFailing) {
      outageEndedAt = clock.instant();
      log.info("Heartbeats get through the registry again");
    }
    failuresInARow = passed ? 0 : Math.min(failuresInARow + 1, FAILURES_FOR_AN_OUTAGE);
    if (!passed) {
      failures.increment();
    }
    if (isFailing() && !wasFailing) {
      log.warn(
          "Heartbeats do not get through the registry; keeping the instances that still answer");
    }
  }
}
