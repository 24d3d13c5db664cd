package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofSeconds;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.rollcall.controller.platform.InstallationSettings;
import dev.rollcall.core.etcd.Etcd;
import dev.rollcall.core.etcd.EtcdSettings;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.writer.PoolWriter;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import reactor.util.retry.Retry;

/**
 * The chart's last step of an uninstall, for an etcd that outlives it. Once the controllers and
 * gateways have ended, it forgets the installation, whose pools would hold up everyone's drains.
 */
@EnableConfigurationProperties({
  EtcdSettings.class,
  KubernetesSettings.class,
  InstallationSettings.class
})
public final class Uninstall implements ApplicationRunner {

  private static final Logger log = LoggerFactory.getLogger(Uninstall.class);

  /** Longer than a gateway may take to end. */
  private static final Duration PATIENCE = ofSeconds(90);

  private static final String COMPONENT = "app.kubernetes.io/component";

  private final EtcdSettings etcd;
  private final KubernetesSettings settings;
  private final InstallationSettings given;

  Uninstall(EtcdSettings etcd, KubernetesSettings settings, InstallationSettings given) {
    this.etcd = etcd;
    this.settings = settings;
    this.given = given;
  }

  public static void main(String[] args) {
    new SpringApplicationBuilder(Uninstall.class).web(WebApplicationType.NONE).run(args).close();
  }

  /** A failure does not fail the uninstall: drains then name the command that is left to run. */
  @Override
  public void run(ApplicationArguments arguments) {
    try (KubernetesClient kubernetes = KubernetesPlatform.kubernetes();
        Etcd store = new Etcd(etcd)) {
      // A chart that is rendered and applied runs its hooks at the install.
      Deployment own = kubernetes.apps().deployments().withName(settings.deployment()).get();
      if (own != null && !own.isMarkedForDeletion()) {
        return;
      }
      String name = KubernetesPlatform.installationOf(kubernetes, settings, given).name();
      Map<String, String> release =
          Splitter.on(',').withKeyValueSeparator('=').split(settings.gatewaySelector());
      kubernetes
          .pods()
          .withLabels(Maps.filterKeys(release, label -> !label.equals(COMPONENT)))
          .informOnCondition(pods -> pods.stream().noneMatch(Uninstall::routesOrReports))
          .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .join();
      new PoolWriter(store, new Stamps(Clock.systemUTC()))
          .forget(name)
          .retryWhen(Retry.fixedDelay(3, ofSeconds(1)).doBeforeRetry(retry -> store.reconnect()))
          .block();
      log.info("Forgot the installation {}", name);
    } catch (RuntimeException e) {
      log.warn("Cannot forget the installation; see rollcall gateways. {}", e.toString());
    }
  }

  private static boolean routesOrReports(Pod pod) {
    return pod.getMetadata()
        .getLabels()
        .getOrDefault(COMPONENT, "")
        .matches("controller|gateway.*");
  }
}
