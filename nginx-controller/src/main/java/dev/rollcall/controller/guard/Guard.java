package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.util.Comparator.comparing;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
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
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Applies the rule of {@link Doubts} to the catalog, round by round. It runs on standbys too, since
 * replacing a lost leader can take longer than a TTL.
 */
@Component
final class Guard {
  private static final Logger log = LoggerFactory.getLogger(Guard.class);
  private static final Duration BUSY_INTERVAL = ofMillis(50);
  private static final Duration IDLE_INTERVAL = ofMillis(200);
  private static final int MAX_RUNNING = 1024;

  private record Task(Case subject, Step step) {}

  private final Catalog catalog;
  private final Canary canary;
  private final Keeper keeper;
  private final Duration maxHold;
  private final SteadyClock clock;
  private final Supervisor supervisor;
  private final Loop loop = new Loop("Guarding leases", this::round);
  private final Cases cases = new Cases();
  private final Set<Case> running = new HashSet<>();
  private final Queue<Runnable> finished = new ConcurrentLinkedQueue<>();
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
    this.keeper = keeper;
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
    // These come before the snapshot, so that it shows what they wrote.
    for (Runnable ending = finished.poll(); ending != null; ending = finished.poll()) {
      ending.run();
    }
    if (!catalog.isLoaded()) {
      return IDLE_INTERVAL;
    }
    Snapshot snapshot = catalog.snapshot();
    Instant now = clock.instant();
    cases.follow(snapshot, now);
    Map<Doubt, Instant> outages = outages();
    outages.values().forEach(at -> cases.all().forEach(each -> each.noteOutage(at)));
    if (!snapshot.isDisconnected()) {
      act(new Doubts(cases.all(), snapshot.services(), outages, maxHold, now), now);
    }
    return snapshot.former().isEmpty() && causes.isEmpty() && running.size() < MAX_RUNNING
        ? IDLE_INTERVAL
        : BUSY_INTERVAL;
  }

  private Map<Doubt, Instant> outages() {
    Map<Doubt, Instant> outages = new EnumMap<>(Doubt.class);
    canary.lastOutage().ifPresent(at -> outages.put(Doubt.REGISTRY, at));
    catalog.lastOutage().ifPresent(at -> outages.put(Doubt.ETCD, at));
    return outages;
  }

  private void act(Doubts doubts, Instant now) {
    List<Task> due = new ArrayList<>();
    Set<Doubt> found = EnumSet.noneOf(Doubt.class);
    for (Case each : cases.all()) {
      Step step = running.contains(each) ? null : each.next(doubts, now);
      if (step != null) {
        due.add(new Task(each, step));
      }
      each.keeping().ifPresent(kept -> found.add(kept.cause()));
    }
    due.sort(comparing((Task task) -> !task.subject().isFormer()).thenComparing(Task::step));
    due.stream().limit(MAX_RUNNING - running.size()).forEach(task -> begin(task, doubts));
    report(found);
  }

  /** A step that fails is due again in the next round. */
  private void begin(Task task, Doubts doubts) {
    Case subject = task.subject();
    Instance instance = subject.instance();
    Doubt cause = doubts.about(subject).map(Finding::cause).orElse(null);
    running.add(subject);
    Mono.defer(() -> keeper.take(task.step(), instance, cause))
        .doFinally(signal -> finished.add(() -> running.remove(subject)))
        .subscribe(
            lesson -> finished.add(() -> lesson.accept(subject)),
            failure -> log.debug("{} of {} failed", task.step(), instance.key(), failure));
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
