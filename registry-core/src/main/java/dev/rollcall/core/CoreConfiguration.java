package dev.rollcall.core;

import dev.rollcall.core.admission.AdmissionConfiguration;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.MaintenanceStore;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.etcd.Etcd;
import dev.rollcall.core.etcd.EtcdSettings;
import dev.rollcall.core.history.Journal;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.Heartbeats;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.LoopConfiguration;
import dev.rollcall.core.mirror.CatalogMetrics;
import dev.rollcall.core.mirror.Follower;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.mirror.MirrorState;
import dev.rollcall.core.reaper.ReaperConfiguration;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.time.SteadyClock;
import dev.rollcall.core.writer.BulletinWriter;
import dev.rollcall.core.writer.JournalWriter;
import dev.rollcall.core.writer.MaintenanceWriter;
import dev.rollcall.core.writer.RegistryWriter;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Supplies the {@link Catalog}, the {@link Registry} and every other store, backed by etcd. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(EtcdSettings.class)
@Import({LoopConfiguration.class, AdmissionConfiguration.class, ReaperConfiguration.class})
public class CoreConfiguration {
  @Bean
  Clock clock() {
    return Clock.systemUTC();
  }

  @Bean
  SteadyClock steadyClock() {
    return SteadyClock.start();
  }

  @Bean
  Etcd store(EtcdSettings settings) {
    return new Etcd(settings);
  }

  @Bean
  MirrorState mirrorState() {
    return new MirrorState();
  }

  @Bean
  LeaseTable leases(MirrorState state, SteadyClock steady, Clock clock) {
    return new LeaseTable(state, steady, clock);
  }

  @Bean
  Mirror catalog(Store store, SteadyClock clock, MirrorState state, List<Follower> followers) {
    return new Mirror(
        HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()),
        store,
        clock,
        state,
        followers);
  }

  @Bean
  Presence presence(Store store, Mirror mirror, SteadyClock clock) {
    return new Presence(store, mirror, clock);
  }

  @Bean
  Heartbeats heartbeats(Presence presence, LeaseTable leases, SteadyClock clock) {
    return new Heartbeats(presence, leases, clock);
  }

  @Bean
  Stamps stamps(Clock clock) {
    return new Stamps(clock);
  }

  @Bean
  Registry registry(Store store, Mirror mirror, Heartbeats heartbeats, Stamps stamps) {
    return new RegistryWriter(store, mirror, heartbeats, stamps);
  }

  @Bean
  MaintenanceStore maintenanceStore(Store store, Mirror mirror, Stamps stamps, Journal journal) {
    return new MaintenanceWriter(store, mirror, stamps, journal);
  }

  @Bean
  Journal journal(Store store) {
    return new JournalWriter(store);
  }

  @Bean
  BulletinWriter bulletins(Store store) {
    return new BulletinWriter(store);
  }

  /**
   * A process is ready once it has loaded the catalog, and stays so: stale is better than nothing.
   */
  @Bean
  HealthIndicator catalogHealthIndicator(Catalog catalog) {
    return () -> (catalog.isLoaded() ? Health.up() : Health.outOfService()).build();
  }

  @Bean
  MeterBinder catalogMetrics(Catalog catalog) {
    return new CatalogMetrics(catalog);
  }
}
