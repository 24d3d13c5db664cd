package dev.rollcall.controller.publish;

import static java.time.Duration.ofMinutes;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Gives each service's routable and ejected instances, also for a service that has none left. */
@Component
final class ServiceMetrics implements MultiCollector, PublicationListener {
  /** Long enough to be alerted of it. One that a route names stays for as long as the route. */
  private static final Duration AFTER_THE_LAST_INSTANCE = ofMinutes(15);

  private final Catalog catalog;
  private final Cache<String, Boolean> emptied =
      CacheBuilder.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(AFTER_THE_LAST_INSTANCE)
          .build();
  private final Leadership leadership;
  private volatile RouteTable routes = RouteTable.EMPTY;

  ServiceMetrics(Catalog catalog, Leadership leadership, PrometheusRegistry prometheus) {
    this.catalog = catalog;
    this.leadership = leadership;
    catalog
        .snapshots()
        .flatMapIterable(Snapshot::changes)
        .filter(change -> change.after() == null)
        .subscribe(change -> emptied.put(change.key().service(), true));
    prometheus.register(this);
  }

  @Override
  public void published(Publication publication) {
    routes = publication.routes();
  }

  /** Only the leader knows the routes, so a standby gives no series. */
  @Override
  public MetricSnapshots collect() {
    var routable =
        GaugeSnapshot.builder()
            .name("rollcall_service_routable_instances")
            .help("Instances that take traffic");
    var ejected =
        GaugeSnapshot.builder()
            .name("rollcall_service_ejected_instances")
            .help("Instances that are ejected");
    if (leadership.isLeader() && catalog.isLoaded()) {
      Services services = catalog.snapshot().services();
      for (String name : names(services)) {
        Service service = services.namedOrEmpty(name);
        routable.dataPoint(point(name, service.routable().size()));
        ejected.dataPoint(
            point(name, service.instances().stream().filter(service::isEjected).count()));
      }
    }
    return MetricSnapshots.of(routable.build(), ejected.build());
  }

  private Set<String> names(Services services) {
    Set<String> names = new HashSet<>(emptied.asMap().keySet());
    services.all().forEach(service -> names.add(service.name()));
    for (Route route : routes.routes()) {
      names.add(route.service());
      route.policy().auth().ifPresent(auth -> names.add(auth.service()));
    }
    return names;
  }

  private static GaugeSnapshot.GaugeDataPointSnapshot point(String service, long count) {
    return GaugeSnapshot.GaugeDataPointSnapshot.builder()
        .labels(Labels.of("service", service))
        .value((double) count)
        .build();
  }
}
