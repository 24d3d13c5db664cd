package dev.rollcall.controller.kubernetes;

import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.controller.platform.Publisher;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes to a ConfigMap. Each write names the version that was read, so a late one is refused.
 */
final class ConfigMapPublisher implements Publisher {
  private final KubernetesClient kubernetes;
  private final String name;
  private final Supplier<OwnDeployment> owner;

  ConfigMapPublisher(KubernetesClient kubernetes, String name, Supplier<OwnDeployment> owner) {
    this.kubernetes = kubernetes;
    this.name = name;
    this.owner = owner;
  }

  @Override
  public String fit(String body) {
    return ConfigMapContent.fit(body);
  }

  @Override
  public Slot read() {
    ConfigMap found = kubernetes.configMaps().withName(name).get();
    return new Slot() {
      @Override
      public Optional<ConfigFile> file() {
        return Optional.ofNullable(found).map(ConfigMapContent::read);
      }

      @Override
      public void replace(ConfigFile next) {
        write(found, next);
      }
    };
  }

  private void write(@Nullable ConfigMap found, ConfigFile next) {
    OwnDeployment deployment = owner.get();
    try {
      if (found == null) {
        kubernetes
            .resource(
                ConfigMapContent.holding(
                    next, new ConfigMapBuilder().withMetadata(deployment.owned(name)).build()))
            .create();
      } else {
        ConfigMap changed = ConfigMapContent.holding(next, found);
        changed.getMetadata().setOwnerReferences(List.of(deployment.reference()));
        kubernetes.resource(changed).update();
      }
    } catch (RuntimeException e) {
      boolean lostRace =
          e instanceof KubernetesClientException refusal
              && refusal.getCode() == HttpURLConnection.HTTP_CONFLICT;
      if (!lostRace) {
        deployment.warn(
            "PublishFailed", "Cannot write the ConfigMap " + name + ": " + e.getMessage());
      }
      throw e;
    }
  }
}
