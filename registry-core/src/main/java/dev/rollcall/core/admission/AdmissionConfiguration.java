package dev.rollcall.core.admission;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Registry;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Supplies {@link Admission} and {@link HostNames}, set up by {@code rollcall.admission.*}. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(AdmissionSettings.class)
public class AdmissionConfiguration {

  @Bean
  HostNames hostNames(
      Catalog catalog, Registry registry, Admission admission, AdmissionSettings settings) {
    return new HostNames(catalog, registry, admission, settings.resolveInterval());
  }

  @Bean
  Reservations reservations(
      List<Infrastructure> servers,
      AdmissionSettings settings,
      Catalog catalog,
      Registry registry) {
    return new Reservations(servers, new Addresses(settings), catalog, registry);
  }

  @Bean
  Admission admission(
      Catalog catalog, Registry registry, AdmissionSettings settings, Reservations reservations) {
    return new Admission(catalog, registry, settings, reservations::ports);
  }
}
