package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.ControllerRecords;
import dev.rollcall.core.catalog.Locks;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.loop.Supervisor;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.security.Security;
import java.time.Clock;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Supplies the {@link Catalog}, {@link Registry} and {@link ControllerRecords}, backed by etcd. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(EtcdSettings.class)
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
  Etcd etcd(EtcdSettings settings) {
    return new Etcd(settings);
  }

  @Bean
  Mirror catalog(Etcd etcd, Clock clock, Supervisor supervisor) {
    Mirror mirror = new Mirror(etcd, clock);
    supervisor.supervise(mirror.loop());
    return mirror;
  }

  @Bean
  Registry registry(Etcd etcd, Mirror mirror) {
    return new EtcdRegistry(etcd, mirror);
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
    return meters -> {
      Gauge.builder(
              "rollcall.catalog.stale",
              () -> !catalog.isLoaded() || catalog.snapshot().isStale() ? 1 : 0)
          .description("1 while this process has no catalog, or a stale one")
          .register(meters);
      Gauge.builder(
              "rollcall.instances",
              () -> catalog.isLoaded() ? catalog.snapshot().services().instanceCount() : Double.NaN)
          .description("Registered instances")
          .register(meters);
      Gauge.builder(
              "rollcall.controllers",
              () -> catalog.isLoaded() ? catalog.snapshot().controllers().size() : Double.NaN)
          .description("Running controllers")
          .register(meters);
    };
  }
}
