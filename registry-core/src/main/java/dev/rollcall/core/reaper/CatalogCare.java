package dev.rollcall.core.reaper;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Lock;
import dev.rollcall.core.lease.Outage;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.probe.Prober;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The work that is done once for each etcd, by whoever holds the reaper's lock. That is a
 * controller if any runs, and else a replica.
 */
public final class CatalogCare implements Looping, MeterBinder {
  /** Longer than a working reaper takes to keep or delete an instance whose lease has ended. */
  private static final Duration STUCK = ofSeconds(30);

  /** The kind of process. Each program supplies its own. */
  public enum Role {
    REPLICA,
    CONTROLLER
  }

  private final Mirror mirror;
  private final LeaseTable leases;
  private final SteadyClock clock;
  private final Lock lock;
  private final Leadership leadership;
  private final List<Loop> loops;

  CatalogCare(
      Role role,
      Store store,
      Mirror mirror,
      Registry registry,
      LeaseTable leases,
      Presence presence,
      Prober prober,
      Stamps stamps,
      SteadyClock clock,
      ReaperSettings settings,
      Supervisor supervisor) {
    boolean controller = role == Role.CONTROLLER;
    this.mirror = mirror;
    this.leases = leases;
    this.clock = clock;
    this.lock = new Lock(store, mirror, presence, "reaper", controller);
    this.leadership = new Leadership("Holding the reaper's lock", lock, supervisor, mirror);
    Reaper reaper =
        new Reaper(
            store,
            mirror,
            leases,
            lock,
            prober::answers,
            stamps,
            clock,
            settings.maxHold(),
            controller);
    this.loops =
        leadership.loopsWith(
            new Loop("Reaping", leadership.only(() -> requireNonNull(reaper.round().block()))),
            new Loop(
                "Ending ejections",
                leadership.only(new Readmission(mirror, registry, clock)::round)),
            new Loop("Compacting etcd", leadership.only(new Compactor(store, leases))));
  }

  public Leadership leadership() {
    return leadership;
  }

  @Override
  public List<Loop> loops() {
    return loops;
  }

  @Override
  public void bindTo(MeterRegistry meters) {
    Gauge.builder("rollcall.reaper.working", () -> isWorking() ? 1 : 0)
        .description("1 while some process is the reaper, and can delete the dead")
        .register(meters);
  }

  private boolean isWorking() {
    LeaseTable.View view = leases.view();
    Instant longAgo = clock.instant().minus(STUCK);
    return lock.isHeldByAnyone()
        && !view.outage().equals(new Outage(KeepReason.ETCD, null))
        && view.leases().stream()
            .filter(lease -> lease.isReaped() && !mirror.state().kept().containsKey(lease.hash()))
            .allMatch(lease -> lease.excusedAt().plus(lease.ttl()).isAfter(longAgo));
  }
}
