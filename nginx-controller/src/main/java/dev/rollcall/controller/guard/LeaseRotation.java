package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;

import dev.rollcall.controller.platform.Leadership;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.work.Worker;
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
 * Moves every instance to a new lease after etcd changes its leader. An old leader that was only
 * stalled has missed all heartbeats, and on waking revokes every lease it knows; now it knows none.
 */
@Component
final class LeaseRotation implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LeaseRotation.class);
  private static final Duration INTERVAL = ofMillis(200);
  private static final int CONCURRENCY = 32;

  private final Catalog catalog;
  private final Registry registry;
  private final Leadership leadership;
  private final Worker worker = new Worker("Replacing leases", this::round);
  private final Set<InstanceKey> remaining = ConcurrentHashMap.newKeySet();
  private long term;

  LeaseRotation(Catalog catalog, Registry registry, Leadership leadership) {
    this.catalog = catalog;
    this.registry = registry;
    this.leadership = leadership;
  }

  @PostConstruct
  void start() {
    worker.start();
  }

  @Override
  public void close() {
    worker.close();
  }

  private Duration round() {
    long current = catalog.electionTerm();
    if (term == 0) {
      term = current;
    }
    // A standby keeps the old term: the leading controller may have stalled together with etcd's
    // leader.
    if (current != term && leadership.isLeader()) {
      catalog.snapshot().services().instances().map(Instance::key).forEach(remaining::add);
      log.info("etcd has a new leader; moving {} instances to new leases", remaining.size());
      term = current;
    }
    Flux.fromIterable(List.copyOf(remaining))
        .flatMap(
            key -> registry.replaceLease(key).doOnSuccess(done -> remaining.remove(key)),
            CONCURRENCY)
        .blockLast();
    return INTERVAL;
  }
}
