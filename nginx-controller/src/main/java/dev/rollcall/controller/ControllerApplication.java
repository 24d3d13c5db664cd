package dev.rollcall.controller;

import dev.rollcall.core.admission.AdmissionConfiguration;
import dev.rollcall.core.etcd.EtcdConfiguration;
import dev.rollcall.core.loop.LoopConfiguration;
import dev.rollcall.core.teams.Teams;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Import;

/** The controller. Any number can run; one leads, and the others stand by. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@EnableConfigurationProperties(Teams.class)
@Import({LoopConfiguration.class, EtcdConfiguration.class, AdmissionConfiguration.class})
public class ControllerApplication {
  public static void main(String[] args) {
    EtcdConfiguration.shortenDnsCache();
    SpringApplication.run(ControllerApplication.class, args);
  }
}
