package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.etcd.HoldSettings;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Applies the rule of {@link Doubts} to the catalog, round by round. It runs on standbys too, since
 * replacing a lost leader can take longer than a TTL.
 */
@Component
final class Guard {
  private static final Logger log = LoggerFactory.getLogger(Guard.class);
  private static final Duration BUSY_INTERVAL = ofMillis(50);
  private static final Duration IDLE_INTERVAL = ofMillis(200);

  private final Catalog catalog;
  private final Canary canary;
  private final Workload workload;
  private final Duration maxHold;
  private final SteadyClock clock;
  private final Supervisor supervisor;
  private final Loop loop = new Loop("Guarding leases", this::round);
  private final Cases cases = new Cases();
  private volatile Set<Doubt> causes = Set.of();

  Guard(
      Catalog catalog,
      Canary canary,
      Keeper keeper,
      HoldSettings settings,
      SteadyClock clock,
      MeterRegistry meters,
      Supervisor supervisor) {
    this.catalog = catalog;
    this.canary = canary;
    this.workload = new Workload(keeper);
    this.maxHold = settings.maxHold();
    this.clock = clock;
    this.supervisor = supervisor;
    Gauge.builder("rollcall.guard.active", () -> canary.isFailing() || !causes.isEmpty() ? 1 : 0)
        .description("1 while the registry is out of reach, or this controller keeps an instance")
        .register(meters);
  }

  @PostConstruct
  void start() {
    supervisor.supervise(new Loop("Sending the canary heartbeat", canary::send));
    supervisor.supervise(loop);
    catalog
        .snapshots()
        .map(snapshot -> snapshot.former().isEmpty())
        .distinctUntilChanged()
        .subscribe(none -> loop.wake());
  }

  private Duration round() {
    // This comes before the snapshot, so that the snapshot shows what the steps wrote.
    workload.collect();
    if (!catalog.isLoaded()) {
      return IDLE_INTERVAL;
    }
    Snapshot snapshot = catalog.snapshot();
    Instant now = clock.instant();
    cases.follow(snapshot, now);
    Map<Doubt, Instant> outages = outages();
    outages.values().forEach(at -> cases.all().forEach(each -> each.noteOutage(at)));
    if (snapshot.isDisconnected()) {
      return IDLE_INTERVAL;
    }
    boolean busy = act(new Doubts(cases.all(), snapshot.services(), outages, maxHold, now), now);
    // Weighing a large fleet must leave time for the steps themselves.
    Duration rest =
        Comparators.max(BUSY_INTERVAL, Duration.between(now, clock.instant()).multipliedBy(4));
    return busy || !snapshot.former().isEmpty()
        ? Comparators.min(rest, IDLE_INTERVAL)
        : IDLE_INTERVAL;
  }

  private Map<Doubt, Instant> outages() {
    Map<Doubt, Instant> outages = new EnumMap<>(Doubt.class);
    canary.lastOutage().ifPresent(at -> outages.put(Doubt.REGISTRY, at));
    catalog.lastOutage().ifPresent(at -> outages.put(Doubt.ETCD, at));
    return outages;
  }

  /** Tells whether anything is kept, or waits for its turn. */
  private boolean act(Doubts doubts, Instant now) {
    Agenda agenda = Agenda.of(cases.all(), workload.busy(), Workload.MAX_RUNNING, doubts, now);
    boolean allBegun = workload.begin(agenda, doubts, now);
    Set<Doubt> found = EnumSet.noneOf(Doubt.class);
    cases.all().forEach(each -> each.keeping().ifPresent(kept -> found.add(kept.cause())));
    report(found);
    return !allBegun || !found.isEmpty();
  }

  private void report(Set<Doubt> found) {
    if (!causes.containsAll(found)) {
      log.warn(
          "Keeping instances whose heartbeats are missing, for as long as they answer. In doubt:"
              + " {}",
          found);
    } else if (found.isEmpty() && !causes.isEmpty()) {
      log.info("No instance is kept any more");
    }
    causes = found;
  }
}
