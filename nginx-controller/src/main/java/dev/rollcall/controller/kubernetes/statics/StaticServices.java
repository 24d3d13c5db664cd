package dev.rollcall.controller.kubernetes.statics;

import static java.util.Comparator.comparing;

import dev.rollcall.controller.declared.InstanceSource;
import dev.rollcall.controller.kubernetes.Namespaces;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.manifest.StaticService;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Instances from the StaticService resources. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class StaticServices implements InstanceSource, AutoCloseable {
  private final Namespaces namespaces;
  private final Namespaces.Watched<StaticServiceResource> resources;

  StaticServices(KubernetesClient kubernetes, Namespaces namespaces) {
    this.namespaces = namespaces;
    this.resources =
        namespaces.watch(
            StaticService.KIND,
            kubernetes.resources(StaticServiceResource.class)::inNamespace,
            whole -> whole);
  }

  List<Read<StaticService>> all() {
    return resources.list().stream().map(this::read).toList();
  }

  /** The operator's come first, and then the older. */
  @Override
  public List<Declared> declared() {
    return all().stream()
        .sorted(
            comparing((Read<StaticService> each) -> namespaces.teamOf(each.resource()).isPresent())
                .thenComparing(Read::created)
                .thenComparing(each -> each.resource().getMetadata().getUid()))
        .flatMap(each -> each.inForce().stream())
        .flatMap(each -> each.instances().stream())
        .toList();
  }

  @Override
  public boolean isUnread(String object) {
    return resources.isUnread(object);
  }

  @Override
  public void onChange(Runnable listener) {
    resources.onChange(listener);
  }

  @Override
  public void standBy() {
    close();
  }

  @Override
  public void close() {
    resources.close();
  }

  private Read<StaticService> read(StaticServiceResource resource) {
    String name = resource.getMetadata().getNamespace() + "/" + resource.getMetadata().getName();
    return Read.of(
        resource,
        spec -> StaticService.parse(name, spec),
        read ->
            namespaces.teamOf(resource).flatMap(team -> team.objectionToService(read.service())));
  }
}
