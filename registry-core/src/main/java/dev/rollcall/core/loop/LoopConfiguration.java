package dev.rollcall.core.loop;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Supplies the {@link Supervisor}, gives it every bean's loops, and makes liveness follow it. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(LoopSettings.class)
public class LoopConfiguration {

  @Bean
  Supervisor supervisor(LoopSettings settings) {
    return new Supervisor(settings.bound());
  }

  @Bean
  static BeanPostProcessor loopCollector(ObjectProvider<Supervisor> supervisor) {
    return new BeanPostProcessor() {
      @Override
      public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Looping looping) {
          looping.loops().forEach(supervisor.getObject()::supervise);
        }
        return bean;
      }
    };
  }

  @Bean
  HealthIndicator loopsHealthIndicator(Supervisor supervisor) {
    return () -> (supervisor.isLive() ? Health.up() : Health.down()).build();
  }
}
