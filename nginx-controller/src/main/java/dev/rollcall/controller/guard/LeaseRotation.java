package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Leases;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/**
 * Moves every instance to a new lease after etcd elects a leader. An old etcd leader that was only
 * stalled has missed all heartbeats, and on waking revokes every lease that it knows of.
 */
@Component
final class LeaseRotation {
  private static final Logger log = LoggerFactory.getLogger(LeaseRotation.class);
  private static final Duration INTERVAL = ofMillis(200);
  private static final int CONCURRENCY = 32;

  private final Catalog catalog;
  private final Leases leases;

  private final Supervisor supervisor;
  private final Loop loop;
  private final Set<InstanceKey> remaining = ConcurrentHashMap.newKeySet();

  /** The etcd term for which leases were last replaced. */
  private long term;

  LeaseRotation(Catalog catalog, Leases leases, Leadership leadership, Supervisor supervisor) {
    this.supervisor = supervisor;
    this.loop = new Loop("Replacing leases", leadership.only(this::round, this::noteFirstTerm));
    this.catalog = catalog;
    this.leases = leases;
  }

  @PostConstruct
  void start() {
    supervisor.supervise(loop);
  }

  /**
   * A standby does not follow later terms, so on taking over it replaces the leases if etcd has
   * held any election since. The controller that led then may have been stalled, and not have done
   * so.
   */
  private void noteFirstTerm() {
    if (term == 0) {
      term = catalog.electionTerm();
    }
  }

  private Duration round() {
    noteFirstTerm();
    long current = catalog.electionTerm();
    if (current != term) {
      catalog.snapshot().services().instances().map(Instance::key).forEach(remaining::add);
      log.info("etcd has a new leader; moving {} instances to new leases", remaining.size());
      term = current;
    }
    Flux.fromIterable(List.copyOf(remaining))
        .flatMap(
            key ->
                leases
                    .replace(key)
                    .doOnSuccess(done -> remaining.remove(key))
                    .doOnTerminate(loop::noteProgress),
            CONCURRENCY)
        .blockLast();
    return INTERVAL;
  }
}
