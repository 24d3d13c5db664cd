package dev.rollcall.controller.kubernetes.export;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.rollcall.controller.kubernetes.Informed;
import dev.rollcall.controller.kubernetes.KubernetesSettings;
import dev.rollcall.controller.kubernetes.OwnDeployment;
import dev.rollcall.controller.peers.Peers;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Gives each registered service a Kubernetes Service of its name that leads to the gateway. */
@Component
@ConditionalOnBooleanProperty({"rollcall.kubernetes.enabled", "rollcall.gateway.export-services"})
final class ServiceExporter implements Looping, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ServiceExporter.class);
  private static final Pattern SERVICE_NAME = Pattern.compile("[a-z]([a-z0-9-]{0,61}[a-z0-9])?");
  private static final String EXPORT_PORT = "export";

  private final KubernetesClient kubernetes;
  private final KubernetesSettings settings;
  private final OwnDeployment deployment;
  private final Catalog catalog;

  private final Peers peers;
  private final SteadyClock clock;
  private final Informed<Service> services;
  private final Map<String, Instant> goneSince = new HashMap<>();
  private final Loop loop;

  ServiceExporter(
      KubernetesClient kubernetes,
      KubernetesSettings settings,
      OwnDeployment deployment,
      Catalog catalog,
      Peers peers,
      Leadership leadership,
      SteadyClock clock) {
    this.loop = new Loop("Exporting services", leadership.only(this::round, goneSince::clear));
    this.kubernetes = kubernetes;
    this.settings = settings;
    this.deployment = deployment;
    this.catalog = catalog;

    this.peers = peers;
    this.clock = clock;
    this.services = new Informed<>(kubernetes.services(), settings.relistInterval(), () -> {});
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public void close() {

    services.close();
  }

  private Duration round() {
    if (!catalog.snapshot().isStale()) {
      Set<String> registered =
          Stream.concat(
                  catalog.snapshot().services().all().stream()
                      .filter(each -> !each.isTcpOnly())
                      .map(each -> each.name()),
                  peers.sites().peers().stream().flatMap(peer -> peer.services().keySet().stream()))
              .collect(toSet());
      Map<String, Service> existing =
          services.list().stream()
              .collect(toMap(each -> each.getMetadata().getName(), each -> each));
      for (String name : registered) {
        export(name, existing.get(name));
        loop.noteProgress();
      }
      goneSince.keySet().removeIf(name -> registered.contains(name) || !existing.containsKey(name));
      existing.forEach(
          (name, service) -> {
            if (isOurs(service) && !registered.contains(name)) {
              removeInTime(name, service);
              loop.noteProgress();
            }
          });
    } else {
      goneSince.clear();
    }
    return ofSeconds(1);
  }

  private void export(String name, @Nullable Service existing) {
    if (!SERVICE_NAME.matcher(name).matches()) {
      deployment.warn(
          "ExportSkipped",
          "Cannot export "
              + name
              + ": a Service's name is letters, digits and '-', and begins with a letter");
    } else if (existing == null) {
      create(name);
    } else if (!isOurs(existing)) {
      deployment.warn(
          "ExportSkipped",
          "Cannot export " + name + ": a Service of that name exists, and is not Rollcall's");
    }
  }

  private void create(String name) {
    try {
      kubernetes
          .resource(
              new ServiceBuilder()
                  .withMetadata(deployment.owned(name))
                  .withNewSpec()
                  .withSelector(
                      Splitter.on(',').withKeyValueSeparator('=').split(settings.gatewaySelector()))
                  .addNewPort()
                  .withName("http")
                  .withPort(80)
                  .withNewTargetPort(EXPORT_PORT)
                  .endPort()
                  .endSpec()
                  .build())
          .create();
      log.info("Exported {}", name);
    } catch (KubernetesClientException e) {
      deployment.warn("ExportFailed", "Cannot export " + name + ": " + e.getMessage());
    }
  }

  /**
   * An exported Service outlives its service for a while: callers cache its address, and a new
   * Service would get another.
   */
  private void removeInTime(String name, Service service) {
    Instant since = goneSince.computeIfAbsent(name, first -> clock.instant());
    if (clock.instant().isAfter(since.plus(settings.exportRetention()))) {
      kubernetes
          .resource(service)
          .lockResourceVersion(service.getMetadata().getResourceVersion())
          .delete();
      log.info("Removed the exported Service {}", name);
    }
  }

  private boolean isOurs(Service service) {
    return service.hasOwnerReferenceFor(deployment.reference().getUid());
  }
}
