package dev.rollcall.controller.kubernetes.pods;

import static java.util.Objects.requireNonNullElseGet;

import dev.rollcall.controller.declared.InstanceSource;
import dev.rollcall.controller.kubernetes.KubernetesSettings;
import dev.rollcall.controller.kubernetes.Namespaces;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Instances from the pods that have the label. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class LabelledPods implements InstanceSource, AutoCloseable {
  private final Namespaces namespaces;
  private final Namespaces.Watched<Pod> pods;
  private final NodeZones nodes;
  private Map<String, String> zones = Map.of();
  private Teams teams = Teams.NONE;

  /** By identity, since an unchanged pod is the same object. */
  private IdentityHashMap<Pod, ReadPod> lastRead = new IdentityHashMap<>();

  LabelledPods(
      KubernetesClient kubernetes,
      Namespaces namespaces,
      KubernetesSettings settings,
      SteadyClock clock) {
    this.nodes = new NodeZones(kubernetes, settings.relistInterval(), clock);
    this.namespaces = namespaces;
    this.pods =
        namespaces.watch(
            ReadPod.KIND,
            namespace -> kubernetes.pods().inNamespace(namespace).withLabel(ReadPod.LABEL),
            ReadPod::trim);
  }

  synchronized Collection<ReadPod> all() {
    IdentityHashMap<Pod, ReadPod> read = new IdentityHashMap<>();
    List<Pod> listed = pods.list();
    List<?> before = List.of(zones, teams);
    zones = listed.isEmpty() ? Map.of() : nodes.all();
    teams = namespaces.teams();
    if (!before.equals(List.of(zones, teams))) {
      lastRead.clear();
    }
    for (Pod pod : listed) {
      Optional<String> zone = Optional.ofNullable(pod.getSpec().getNodeName()).map(zones::get);
      read.put(
          pod,
          requireNonNullElseGet(
              lastRead.get(pod), () -> ReadPod.of(pod, namespaces.teamOf(pod), zone)));
    }
    lastRead = read;
    return read.values();
  }

  @Override
  public List<Declared> declared() {
    return all().stream().flatMap(each -> each.declared().stream()).toList();
  }

  @Override
  public boolean isUnread(String object) {
    return pods.isUnread(object);
  }

  @Override
  public void onChange(Runnable listener) {
    pods.onChange(listener);
  }

  @Override
  public void standBy() {
    close();
  }

  @Override
  public void close() {
    pods.close();
    nodes.close();
  }
}
