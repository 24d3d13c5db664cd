package dev.rollcall.controller.kubernetes;

import dev.rollcall.controller.platform.Identity;
import dev.rollcall.controller.platform.Publisher;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Wires the controller to the cluster it runs in. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
class KubernetesPlatform {
  private static final int TIMEOUT_MILLIS = 3000;

  /**
   * The client has short timeouts and no retries: every caller is a loop that retries, and a leader
   * that has lost the API server must find out soon.
   */
  @Bean
  KubernetesClient kubernetes() {
    return new KubernetesClientBuilder()
        .withConfig(
            new ConfigBuilder()
                .withConnectionTimeout(TIMEOUT_MILLIS)
                .withRequestTimeout(TIMEOUT_MILLIS)
                .withRequestRetryBackoffLimit(0)
                .build())
        .build();
  }

  @Bean
  Owner owner(KubernetesClient kubernetes, KubernetesSettings settings, SteadyClock clock) {
    return new Owner(kubernetes, settings.deployment(), clock);
  }

  @Bean
  Publisher publisher(KubernetesClient kubernetes, KubernetesSettings settings, Owner owner) {
    return new ConfigMapPublisher(kubernetes, settings.configMap(), owner);
  }

  @Bean
  Leadership leadership(
      KubernetesClient kubernetes,
      KubernetesSettings settings,
      Owner owner,
      Identity identity,
      Supervisor supervisor,
      Catalog catalog) {
    return Leadership.compete(
        "Leader election",
        new LeaseClaim(kubernetes, settings.deployment(), owner, identity.name(), catalog),
        supervisor,
        catalog);
  }

  @Bean
  GatewayPods gateways(KubernetesClient kubernetes, KubernetesSettings settings, Clock clock) {
    return new GatewayPods(kubernetes, settings, clock);
  }
}
