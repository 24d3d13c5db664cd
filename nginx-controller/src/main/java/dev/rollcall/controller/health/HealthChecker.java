package dev.rollcall.controller.health;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.probe.Probe;
import dev.rollcall.core.probe.Prober;
import dev.rollcall.core.reaper.CatalogCare;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Runs the probes in the controller that is the reaper, and writes a verdict only when it changes.
 */
@Component
final class HealthChecker implements Looping {
  private static final Logger log = LoggerFactory.getLogger(HealthChecker.class);
  private static final Duration TICK = ofMillis(100);
  private static final int MAX_CONCURRENT_PROBES = 512;

  private final Catalog catalog;
  private final Registry registry;

  private final Prober prober;
  private final SteadyClock clock;
  private final Stamps stamps;
  private final Verdicts verdicts = new Verdicts();
  private final AtomicInteger running = new AtomicInteger();
  private final Loop loop;

  HealthChecker(
      Catalog catalog,
      Registry registry,
      CatalogCare care,
      Prober prober,
      SteadyClock clock,
      Stamps stamps,
      MeterRegistry meters) {
    this.loop =
        new Loop(
            "Health checking",
            care.leadership().only(this::round, () -> verdicts.follow(Services.NONE)));
    this.catalog = catalog;
    this.registry = registry;

    this.prober = prober;
    this.clock = clock;
    this.stamps = stamps;
    Gauge.builder("rollcall.health.cutoff.services", verdicts::servicesCutOff)
        .description("Services whose passing instances all time out, so that they stay routable")
        .register(meters);
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private Duration round() {
    verdicts.follow(catalog.snapshot().services());
    verdicts.takeDue(clock.instant(), MAX_CONCURRENT_PROBES - running.get()).forEach(this::probe);
    return TICK;
  }

  private void probe(Verdicts.Target target) {
    Instance probed = target.instance();
    Instant began = clock.instant();
    running.incrementAndGet();
    prober
        .check(probed.endpoint(), target.state().check(), target.state().timeout())
        .flatMap(
            probe -> {
              Optional<Health> restated = verdicts.restate(target, probe);
              return Mono.justOrEmpty(
                      verdicts.record(target, probe.outcome(), began).or(() -> restated))
                  .flatMap(verdict -> store(probed, verdict, probe));
            })
        .doFinally(signal -> running.decrementAndGet())
        .subscribe(
            stored -> log.info("{} is {}", stored.key(), stored.health()),
            failure ->
                log.debug("The verdict on {} waits for its next probe", probed.key(), failure));
  }

  /** The verdict is dropped if the instance has changed its address or check during the probe. */
  private Mono<Instance> store(Instance probed, Health verdict, Probe probe) {
    Instant now = stamps.by(null).time();
    return registry.update(
        probed.key(),
        current -> {
          HealthFailure earlier = current.health() == verdict ? current.healthFailure() : null;
          return current.registration().isProbedLike(probed.registration())
              ? current.withHealth(
                  verdict,
                  new HealthFailure(probe.finding(), earlier == null ? now : earlier.since()))
              : current;
        });
  }
}
