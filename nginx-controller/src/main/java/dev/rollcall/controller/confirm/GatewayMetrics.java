package dev.rollcall.controller.confirm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.publish.Publication;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Measures how long files take to reach all gateways. */
final class GatewayMetrics {
  private static final int MAX_UNSERVED = 1000;

  private final SteadyClock clock;
  private final Timer propagation;
  private final NavigableMap<Long, Instant> unserved = new TreeMap<>();
  private @Nullable Instant unpublishedSince;
  private long newest;
  private long unreachable;

  GatewayMetrics(String pool, MeterRegistry meters, SteadyClock clock) {
    this.clock = clock;
    this.propagation =
        Timer.builder("rollcall.propagation")
            .description("From a change at the controller until every gateway serves it")
            .serviceLevelObjectives(
                ofMillis(100),
                ofMillis(250),
                ofMillis(500),
                ofSeconds(1),
                ofMillis(2500),
                ofSeconds(5),
                ofSeconds(30))
            .tag("pool", pool)
            .register(meters);
    Gauge.builder("rollcall.gateway.lag", this::lagSeconds)
        .baseUnit("seconds")
        .description("The age of the oldest change that some gateway does not serve yet")
        .tag("pool", pool)
        .register(meters);
    Gauge.builder("rollcall.gateways.unreachable", this::unreachable)
        .description("Gateways whose admin port does not answer")
        .tag("pool", pool)
        .register(meters);
  }

  synchronized void published(Publication publication) {
    if (publication.generation() > newest && unserved.size() < MAX_UNSERVED) {
      newest = publication.generation();
      unserved.put(newest, publication.since());
    }
  }

  /** Takes the time of the oldest change that could not be published, or null if there is none. */
  synchronized void failingSince(@Nullable Instant since) {
    unpublishedSince = since;
  }

  synchronized void observed(GatewayReport report) {
    unreachable = report.gateways().stream().filter(each -> !each.reachable()).count();
    long slowest =
        report.gateways().stream()
            .mapToLong(GatewayReport.Gateway::generation)
            .min()
            .orElse(newest);
    Map<Long, Instant> served = unserved.headMap(slowest, true);
    served.values().forEach(since -> propagation.record(Duration.between(since, clock.instant())));
    served.clear();
  }

  synchronized void standBy() {
    unserved.clear();
    unpublishedSince = null;
    unreachable = 0;
  }

  private synchronized double lagSeconds() {
    Instant oldest = unserved.isEmpty() ? unpublishedSince : unserved.firstEntry().getValue();
    return oldest == null ? 0 : Duration.between(oldest, clock.instant()).toMillis() / 1000.0;
  }

  private synchronized long unreachable() {
    return unreachable;
  }
}
