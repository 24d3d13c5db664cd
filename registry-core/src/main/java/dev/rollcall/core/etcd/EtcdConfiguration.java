package dev.rollcall.core.etcd;

import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.ControllerRecords;
import dev.rollcall.core.catalog.Leases;
import dev.rollcall.core.catalog.Locks;
import dev.rollcall.core.catalog.MaintenanceStore;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.history.History;
import dev.rollcall.core.history.Journal;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.security.Security;
import java.time.Clock;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Supplies the {@link Catalog}, the {@link Registry} and every other store, backed by etcd. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({EtcdSettings.class, HoldSettings.class})
public class EtcdConfiguration {
  /**
   * Call it first in {@code main}: the JVM would remember an etcd member's old address for 30 s.
   */
  public static void shortenDnsCache() {
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
  }

  @Bean
  Clock clock() {
    return Clock.systemUTC();
  }

  @Bean
  SteadyClock steadyClock() {
    return SteadyClock.start();
  }

  @Bean
  Etcd etcd(EtcdSettings settings) {
    return new Etcd(settings);
  }

  @Bean
  Mirror catalog(Etcd etcd, SteadyClock clock, HoldSettings settings, Supervisor supervisor) {
    Mirror mirror = new Mirror(etcd, clock, settings);
    mirror.loops().forEach(supervisor::supervise);
    return mirror;
  }

  @Bean
  Stamps stamps(Clock clock) {
    return new Stamps(clock);
  }

  @Bean
  Registry registry(Etcd etcd, Mirror mirror, Stamps stamps) {
    return new EtcdRegistry(etcd, mirror, stamps);
  }

  @Bean
  MaintenanceStore maintenanceStore(Etcd etcd, Mirror mirror, Stamps stamps, Journal journal) {
    return new EtcdMaintenance(etcd, mirror, stamps, journal);
  }

  @Bean
  Journal journal(Etcd etcd) {
    return new EtcdJournal(etcd);
  }

  /** Lazy, so that only a program that reads the history keeps a copy. */
  @Bean
  @Lazy
  History history(Etcd etcd, Catalog catalog, Supervisor supervisor) {
    HistoryCopy copy = new HistoryCopy(etcd, catalog);
    supervisor.supervise(copy.loop());
    return copy;
  }

  @Bean
  Bulletins bulletins(Etcd etcd) {
    return new EtcdBulletins(etcd);
  }

  @Bean
  Leases leases(Etcd etcd, Mirror mirror, Stamps stamps, Clock clock) {
    return new EtcdLeases(etcd, mirror, stamps, clock);
  }

  @Bean
  Locks locks(Etcd etcd) {
    return new EtcdLocks(etcd);
  }

  @Bean
  ControllerRecords controllerRecords(Etcd etcd) {
    return new EtcdControllerRecords(etcd);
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
