package dev.rollcall.controller.kubernetes.routes;

import dev.rollcall.controller.kubernetes.Informed;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.routes.RouteTable;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Routes from the ServiceRoute resources in the controller's namespace. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class RouteResources implements RouteSource, AutoCloseable {
  private final KubernetesClient kubernetes;
  private final Informed<ServiceRoute> resources;
  private volatile Runnable listener = () -> {};

  RouteResources(KubernetesClient kubernetes) {
    this.kubernetes = kubernetes;
    this.resources = new Informed<>(kubernetes.resources(ServiceRoute.class), () -> listener.run());
  }

  List<ReadRoute> all() {
    return read(resources.list());
  }

  static RouteTable tableOf(List<ReadRoute> routes) {
    return RouteTable.of(routes.stream().flatMap(each -> each.declared().stream()).toList());
  }

  @Override
  public RouteTable table() {
    return tableOf(all());
  }

  @Override
  public RouteTable refresh() {
    // Closing makes the next use list anew.
    resources.close();
    return table();
  }

  @Override
  public void onChange(Runnable next) {
    listener = next;
  }

  @Override
  public void close() {
    resources.close();
  }

  private List<ReadRoute> read(List<ServiceRoute> found) {
    return found.stream()
        .map(each -> ReadRoute.of(each, kubernetes.getKubernetesSerialization()))
        .toList();
  }
}
