package dev.rollcall.spring;

import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/**
 * Turns Spring Cloud's 35 s instance cache off by default: it would keep calling drained instances.
 */
final class LoadBalancerDefaults implements EnvironmentPostProcessor {
  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    if (RollcallIsOn.in(environment)) {
      environment
          .getPropertySources()
          .addLast(
              new MapPropertySource(
                  "rollcallDefaults", Map.of("spring.cloud.loadbalancer.cache.enabled", "false")));
    }
  }
}
