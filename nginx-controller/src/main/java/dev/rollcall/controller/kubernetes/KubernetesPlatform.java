package dev.rollcall.controller.kubernetes;

import com.google.common.base.Suppliers;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Identity;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.InstallationSettings;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.PoolSettings;
import dev.rollcall.controller.platform.SiteSettings;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.teams.TeamSettings;
import dev.rollcall.core.teams.TeamSource;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Clock;
import java.util.function.Supplier;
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
  static KubernetesClient kubernetes() {
    return new KubernetesClientBuilder()
        .withKubernetesSerialization(LargeNumbers.serialization())
        .withConfig(
            new ConfigBuilder()
                .withConnectionTimeout(TIMEOUT_MILLIS)
                .withRequestTimeout(TIMEOUT_MILLIS)
                .withRequestRetryBackoffLimit(0)
                // HTTP/2 would stay on a connection that has gone silent.
                .withHttp2Disable(true)
                .build())
        .build();
  }

  @Bean
  Events events(KubernetesClient kubernetes, KubernetesSettings settings, Clock clock) {
    return new Events(kubernetes, settings.deployment(), clock);
  }

  @Bean
  OwnDeployment deployment(
      KubernetesClient kubernetes, KubernetesSettings settings, Events events) {
    return new OwnDeployment(kubernetes, settings.deployment(), events);
  }

  @Bean
  TeamSource teams(KubernetesClient kubernetes, TeamSettings settings) {
    return new TeamSource(
        settings, name -> kubernetes.configMaps().withName(name).require().getData());
  }

  @Bean
  Namespaces namespaces(
      KubernetesClient kubernetes,
      KubernetesSettings settings,
      TeamSource teams,
      OwnDeployment deployment,
      SteadyClock clock) {
    return new Namespaces(
        kubernetes.getNamespace(), teams, deployment, settings.relistInterval(), clock);
  }

  @Bean
  Installation installation(
      KubernetesClient kubernetes, KubernetesSettings settings, InstallationSettings given) {
    return installationOf(kubernetes, settings, given);
  }

  @Bean
  LocalPools pools(
      KubernetesClient kubernetes,
      KubernetesSettings settings,
      GatewaySettings usual,
      SiteSettings site,
      PoolSettings others,
      OwnDeployment deployment,
      Events events,
      Clock clock) {
    return new KubernetesPools(kubernetes, settings, events, clock)
        .of(usual, site, others, deployment);
  }

  @Bean
  Leadership leadership(
      KubernetesClient kubernetes,
      KubernetesSettings settings,
      OwnDeployment deployment,
      Identity identity,
      Supervisor supervisor,
      Catalog catalog,
      SteadyClock clock) {
    return new Leadership(
        "Leader election",
        new LeaseClaim(
            kubernetes, settings.deployment(), deployment, identity.name(), catalog, clock),
        supervisor,
        catalog);
  }

  /** The namespace's uid differs between clusters, and outlasts a reinstall. */
  static Installation installationOf(
      KubernetesClient kubernetes, KubernetesSettings settings, InstallationSettings given) {
    String namespace = kubernetes.getNamespace();
    Supplier<String> name =
        Suppliers.memoize(
            () ->
                String.join(
                    "/",
                    namespace,
                    settings.deployment(),
                    kubernetes.namespaces().withName(namespace).require().getMetadata().getUid()));
    return given.or(name::get);
  }
}
