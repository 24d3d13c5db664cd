package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofSeconds;

import com.google.common.base.Suppliers;
import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.PoolSettings;
import dev.rollcall.controller.platform.SiteSettings;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Gives each pool its ConfigMap and its pods. */
record KubernetesPools(
    KubernetesClient kubernetes, KubernetesSettings settings, Events events, Clock clock) {

  LocalPools of(
      GatewaySettings usual, SiteSettings site, PoolSettings others, OwnDeployment controller) {
    List<LocalPools.Pool> pools = new ArrayList<>();
    pools.add(
        new LocalPools.Pool(
            Exposure.ofDefaultPool(usual, site.exported()),
            new ConfigMapPublisher(kubernetes, settings.configMap(), () -> controller),
            pods("", settings.gatewaysExpected())));
    others
        .pools()
        .forEach(
            (name, pool) ->
                pools.add(
                    new LocalPools.Pool(
                        pool.exposure(name, usual),
                        new ConfigMapPublisher(
                            kubernetes, settings.configMap() + "-" + name, deploymentOf(name)),
                        pods("-" + name, pool.gatewaysExpected()))));
    return new LocalPools(
        List.copyOf(pools),
        removed ->
            pods("-" + removed, false).find().values().stream().anyMatch(pod -> !pod.overdue()));
  }

  /** It is looked up again, since it can be replaced while the controller runs. */
  private Supplier<OwnDeployment> deploymentOf(String pool) {
    return Suppliers.memoizeWithExpiration(
        () -> new OwnDeployment(kubernetes, settings.gatewayDeployment() + "-" + pool, events),
        ofSeconds(10));
  }

  private GatewayPods pods(String suffix, boolean expected) {
    return new GatewayPods(
        kubernetes,
        settings.gatewaySelector() + suffix,
        expected,
        settings.gatewayAdminPort(),
        clock);
  }
}
