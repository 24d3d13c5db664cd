package dev.rollcall.controller;

import dev.rollcall.core.CoreConfiguration;
import dev.rollcall.core.etcd.Etcd;
import dev.rollcall.core.reaper.CatalogCare;
import dev.rollcall.core.teams.TeamSettings;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The controller. Any number can run; one leads, and the others stand by. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@EnableConfigurationProperties(TeamSettings.class)
@Import(CoreConfiguration.class)
public class ControllerApplication {
  public static void main(String[] args) {
    Etcd.shortenDnsCache();
    SpringApplication.run(ControllerApplication.class, args);
  }

  @Bean
  CatalogCare.Role role() {
    return CatalogCare.Role.CONTROLLER;
  }
}
