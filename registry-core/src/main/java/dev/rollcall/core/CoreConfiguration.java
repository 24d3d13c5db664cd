package dev.rollcall.core;

import dev.rollcall.core.admission.AdmissionConfiguration;
import dev.rollcall.core.admission.Infrastructure;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.cluster.ApiServer;
import dev.rollcall.core.etcd.Etcd;
import dev.rollcall.core.etcd.EtcdSettings;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.Heartbeats;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.LoopConfiguration;
import dev.rollcall.core.mirror.CatalogMetrics;
import dev.rollcall.core.mirror.Follower;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.mirror.MirrorState;
import dev.rollcall.core.probe.Prober;
import dev.rollcall.core.reaper.CatalogCare;
import dev.rollcall.core.reaper.ReaperSettings;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.time.SteadyClock;
import dev.rollcall.core.writer.CanaryWriter;
import dev.rollcall.core.writer.Journal;
import dev.rollcall.core.writer.MaintenanceWriter;
import dev.rollcall.core.writer.PoolWriter;
import dev.rollcall.core.writer.RegistryWriter;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Supplies the catalog, its writers and the reaper, backed by etcd. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({EtcdSettings.class, ReaperSettings.class})
@Import({
  LoopConfiguration.class,
  AdmissionConfiguration.class,
  Etcd.class,
  MirrorState.class,
  LeaseTable.class,
  Presence.class,
  Heartbeats.class,
  Stamps.class,
  RegistryWriter.class,
  MaintenanceWriter.class,
  CanaryWriter.class,
  PoolWriter.class,
  Journal.class,
  Bulletins.class,
  Prober.class,
  CatalogCare.class,
  CatalogMetrics.class
})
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
  Infrastructure ownEtcd(Etcd etcd) {
    return new Infrastructure("Rollcall's own etcd", etcd::urls);
  }

  @Bean
  Infrastructure ownApiServer() {
    Optional<ApiServer> server = ApiServer.ofThisPod();
    return new Infrastructure(ApiServer.NAME, () -> server.map(ApiServer::urls).orElse(Set.of()));
  }

  @Bean
  Mirror catalog(Store store, SteadyClock clock, MirrorState state, List<Follower> followers) {
    String name = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return new Mirror(name, store, clock, state, followers);
  }

  /**
   * A process is ready once it has loaded the catalog, and stays so: stale is better than nothing.
   */
  @Bean
  HealthIndicator catalogHealthIndicator(Catalog catalog) {
    return () -> (catalog.isLoaded() ? Health.up() : Health.outOfService()).build();
  }
}
