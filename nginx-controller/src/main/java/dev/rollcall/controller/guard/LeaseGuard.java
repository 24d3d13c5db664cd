package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.health.Outcome;
import dev.rollcall.controller.health.Prober;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.handler.codec.http.HttpMethod;
import jakarta.annotation.PostConstruct;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * While heartbeats cannot get through the registry, renews the leases of instances that still
 * accept connections. It runs on standbys too, since replacing a lost leader can take longer than a
 * TTL.
 */
@Component
final class LeaseGuard {
  private static final Logger log = LoggerFactory.getLogger(LeaseGuard.class);
  private static final Duration INTERVAL = ofSeconds(1);
  private static final Duration SWEEP_INTERVAL = ofMillis(250);
  private static final int CONCURRENCY = 1024;

  private final Catalog catalog;
  private final Registry registry;
  private final Prober prober;
  private final Clock clock;
  private final List<String> canaryUrls;
  private final Counter renewals;
  private final Counter canaryFailures;
  private final Outage outage = new Outage();
  private final Map<InstanceKey, Instant> due = new ConcurrentHashMap<>();
  private final Supervisor supervisor;
  private final Loop canary = new Loop("Sending the canary heartbeat", this::sendCanary);
  private final Loop sweeper = new Loop("Guarding leases", this::sweep);
  private volatile boolean active;

  LeaseGuard(
      Catalog catalog,
      Registry registry,
      Prober prober,
      GuardSettings settings,
      Clock clock,
      MeterRegistry meters,
      Supervisor supervisor) {
    this.supervisor = supervisor;
    this.catalog = catalog;
    this.registry = registry;
    this.prober = prober;
    this.clock = clock;
    this.canaryUrls =
        settings.registryUrls().stream()
            .map(url -> url.toString().replaceFirst("/+$", "") + "/internal/canary/heartbeat")
            .toList();
    this.canaryFailures =
        Counter.builder("rollcall.guard.canary.failures")
            .description("Canary heartbeats that did not get through")
            .register(meters);
    this.renewals =
        Counter.builder("rollcall.guard.renewals")
            .description("Leases renewed on behalf of instances")
            .register(meters);
    Gauge.builder("rollcall.guard.active", () -> active ? 1 : 0)
        .description("1 while this controller keeps leases alive")
        .register(meters);
  }

  @PostConstruct
  void start() {
    supervisor.supervise(canary);
    supervisor.supervise(sweeper);
  }

  private Duration sendCanary() {
    Instant began = clock.instant();
    boolean passed =
        Boolean.TRUE.equals(
            Flux.fromIterable(canaryUrls)
                .flatMap(url -> prober.call(HttpMethod.PUT, url, INTERVAL))
                .any(outcome -> outcome == Outcome.PASSED)
                .block());
    if (passed) {
      outage.canaryPassed();
    } else {
      canaryFailures.increment();
      outage.canaryFailed(services(), clock.instant());
      sweeper.wake();
    }
    return INTERVAL.minus(Duration.between(began, clock.instant()));
  }

  private Duration sweep() {
    Instant now = clock.instant();
    List<Instance> guarded = outage.guarded(services(), now);
    setActive(outage.isRegistryDown() || !guarded.isEmpty());
    if (!active) {
      due.clear();
    } else if (catalog.isLoaded() && !catalog.snapshot().isDisconnected()) {
      Flux.fromIterable(guarded)
          .filter(instance -> !now.isBefore(due.getOrDefault(instance.key(), Instant.MIN)))
          .flatMap(each -> keep(each).doOnTerminate(sweeper::noteProgress), CONCURRENCY)
          .blockLast();
    }
    return SWEEP_INTERVAL;
  }

  private Mono<Instance> keep(Instance instance) {
    Duration period = ofSeconds(instance.registration().lifetime().ttlSeconds()).dividedBy(3);
    // The first renewal cannot wait for a probe: some leases have only a second or two left.
    boolean first = due.put(instance.key(), clock.instant().plus(period)) == null;
    Mono<Boolean> alive =
        first || !instance.endpoint().isUsable()
            ? Mono.just(true)
            : prober.acceptsConnections(instance.endpoint(), INTERVAL);
    return alive
        .filter(yes -> yes)
        .flatMap(yes -> registry.heartbeat(instance.key()))
        .doOnNext(renewed -> renewals.increment())
        .doOnError(failure -> due.put(instance.key(), Instant.MIN))
        .onErrorComplete();
  }

  private void setActive(boolean now) {
    if (now && !active) {
      log.warn(
          "Heartbeats do not get through the registry; renewing the leases of instances that still"
              + " accept connections");
    } else if (active && !now) {
      log.info(
          "The registry is back and instances have had time to resume; leases are their own again");
    }
    active = now;
  }

  private Services services() {
    return catalog.isLoaded() ? catalog.snapshot().services() : Services.NONE;
  }
}
