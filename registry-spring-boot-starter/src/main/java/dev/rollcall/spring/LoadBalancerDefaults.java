package dev.rollcall.spring;

import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/**
 * Turns Spring Cloud's 35 s instance cache off by default: it would keep calling drained instances.
 */
final class LoadBalancerDefaults
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    ConfigurableEnvironment environment = context.getEnvironment();
    if (RollcallIsOn.in(environment)) {
      environment
          .getPropertySources()
          .addLast(
              new MapPropertySource(
                  "rollcallDefaults", Map.of("spring.cloud.loadbalancer.cache.enabled", "false")));
    }
  }
}
