package dev.rollcall.api;

import dev.rollcall.core.admission.AdmissionConfiguration;
import dev.rollcall.core.etcd.EtcdConfiguration;
import dev.rollcall.core.loop.LoopConfiguration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Import;

/** The registry. It keeps no state of its own, so any number can run on one etcd. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@Import({LoopConfiguration.class, EtcdConfiguration.class, AdmissionConfiguration.class})
public class RegistryApplication {
  public static void main(String[] args) {
    EtcdConfiguration.shortenDnsCache();
    // Reactor's floor of four event loops only adds thread switches on a small machine.
    System.getProperties()
        .putIfAbsent(
            "reactor.netty.ioWorkerCount",
            String.valueOf(Runtime.getRuntime().availableProcessors()));
    SpringApplication.run(RegistryApplication.class, args);
  }
}
