package dev.rollcall.api;

import dev.rollcall.core.CoreConfiguration;
import dev.rollcall.core.etcd.Etcd;
import dev.rollcall.core.mirror.History;
import dev.rollcall.core.reaper.CatalogCare;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The registry. It keeps no state of its own, so any number can run on one etcd. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@Import(CoreConfiguration.class)
public class RegistryApplication {
  public static void main(String[] args) {
    Etcd.shortenDnsCache();
    // Reactor's floor of four event loops only adds thread switches on a small machine.
    System.getProperties()
        .putIfAbsent(
            "reactor.netty.ioWorkerCount",
            String.valueOf(Runtime.getRuntime().availableProcessors()));
    SpringApplication.run(RegistryApplication.class, args);
  }

  @Bean
  CatalogCare.Role role() {
    return CatalogCare.Role.REPLICA;
  }

  @Bean
  History history() {
    return new History();
  }
}
