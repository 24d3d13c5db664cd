package dev.rollcall.core.reaper;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Lock;
import dev.rollcall.core.lease.Outage;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.probe.Prober;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Wires the reaper, which both programs load. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ReaperSettings.class)
public class ReaperConfiguration {
  /** Longer than a working reaper takes to keep or delete an instance whose lease has ended. */
  private static final Duration STUCK = ofSeconds(30);

  /** The kind of process. Each program supplies its own. */
  public enum Role {
    REPLICA,
    CONTROLLER
  }

  @Bean
  Compactor compactor() {
    return new Compactor();
  }

  @Bean
  Prober prober() {
    return new Prober();
  }

  @Bean
  Lock reaperLock(Store store, Mirror mirror, Presence presence, Role role) {
    return new Lock(store, mirror, presence, "reaper", role == Role.CONTROLLER);
  }

  @Bean
  Reaper reaper(
      Store store,
      Mirror mirror,
      LeaseTable leases,
      Lock lock,
      Prober prober,
      Stamps stamps,
      SteadyClock clock,
      ReaperSettings settings,
      Role role) {
    return new Reaper(
        store,
        mirror,
        leases::view,
        lock,
        prober::answers,
        stamps,
        clock,
        settings.maxHold(),
        role == Role.CONTROLLER);
  }

  @Bean
  CatalogCare catalogCare(
      Store store,
      Mirror mirror,
      Lock lock,
      Reaper reaper,
      Compactor compactor,
      Supervisor supervisor) {
    return new CatalogCare(
        store,
        new Leadership("Holding the reaper's lock", lock, supervisor, mirror),
        reaper,
        compactor);
  }

  @Bean
  MeterBinder reaperMetrics(Mirror mirror, LeaseTable leases, Lock lock, SteadyClock clock) {
    return meters ->
        Gauge.builder(
                "rollcall.reaper.working",
                () ->
                    lock.isHeldByAnyone() && isKeepingUp(mirror, leases.view(), clock.instant())
                        ? 1
                        : 0)
            .description("1 while some process is the reaper, and can delete the dead")
            .register(meters);
  }

  private static boolean isKeepingUp(Mirror mirror, LeaseTable.View view, Instant now) {
    return !view.outage().equals(new Outage(KeepReason.ETCD, null))
        && view.leases().stream()
            .filter(lease -> lease.isReaped() && !mirror.state().kept().containsKey(lease.hash()))
            .noneMatch(lease -> now.isAfter(lease.excusedAt().plus(lease.ttl()).plus(STUCK)));
  }
}
