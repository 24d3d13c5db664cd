package dev.rollcall.core.loop;

import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Supplies the {@link Supervisor}, and makes liveness follow it. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(LoopSettings.class)
public class LoopConfiguration {

  @Bean
  Supervisor supervisor(LoopSettings settings) {
    return new Supervisor(settings.bound());
  }

  @Bean
  HealthIndicator loopsHealthIndicator(Supervisor supervisor) {
    return () -> (supervisor.isLive() ? Health.up() : Health.down()).build();
  }
}
