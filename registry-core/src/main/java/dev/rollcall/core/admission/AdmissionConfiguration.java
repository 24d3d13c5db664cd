package dev.rollcall.core.admission;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Registry;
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
  Admission admission(Catalog catalog, Registry registry, AdmissionSettings settings) {
    return new Admission(catalog, registry, settings);
  }
}
