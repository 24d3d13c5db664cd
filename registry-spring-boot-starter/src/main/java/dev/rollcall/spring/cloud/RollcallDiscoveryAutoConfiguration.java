package dev.rollcall.spring.cloud;

import dev.rollcall.client.Rollcall;
import dev.rollcall.spring.RollcallAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.client.ConditionalOnBlockingDiscoveryEnabled;
import org.springframework.cloud.client.ConditionalOnDiscoveryEnabled;
import org.springframework.cloud.client.ConditionalOnReactiveDiscoveryEnabled;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.discovery.ReactiveDiscoveryClient;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Supplies the discovery clients when Spring Cloud is present. */
@AutoConfiguration(
    after = RollcallAutoConfiguration.class,
    beforeName = {
      "org.springframework.cloud.client.CommonsClientAutoConfiguration",
      "org.springframework.cloud.client.ReactiveCommonsClientAutoConfiguration"
    })
@ConditionalOnClass(DiscoveryClient.class)
@ConditionalOnBean(Rollcall.class)
@ConditionalOnDiscoveryEnabled
public final class RollcallDiscoveryAutoConfiguration {
  RollcallDiscoveryAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnBlockingDiscoveryEnabled
  static class Blocking {
    @Bean
    DiscoveryClient rollcallDiscoveryClient(Rollcall rollcall) {
      return new BlockingDiscovery(rollcall);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnReactiveDiscoveryEnabled
  static class Reactive {
    @Bean
    ReactiveDiscoveryClient rollcallReactiveDiscoveryClient(Rollcall rollcall) {
      return new ReactiveDiscovery(rollcall);
    }
  }
}
