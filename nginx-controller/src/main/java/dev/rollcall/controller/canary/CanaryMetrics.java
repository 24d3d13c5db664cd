package dev.rollcall.controller.canary;

import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Locale;
import org.springframework.stereotype.Component;

/** Gives the state of each canary. */
@Component
final class CanaryMetrics implements MultiCollector {
  private final Catalog catalog;
  private final Leadership leadership;

  CanaryMetrics(Catalog catalog, Leadership leadership, PrometheusRegistry prometheus) {
    this.catalog = catalog;
    this.leadership = leadership;
    prometheus.register(this);
  }

  @Override
  public MetricSnapshots collect() {
    var gauge =
        GaugeSnapshot.builder()
            .name("rollcall_canary_state")
            .help("1 for the state that a service's canary is in");
    if (leadership.isLeader() && catalog.isLoaded()) {
      catalog
          .snapshot()
          .canaries()
          .forEach(
              (service, canary) -> {
                for (Canary.State state : Canary.State.values()) {
                  gauge.dataPoint(
                      GaugeSnapshot.GaugeDataPointSnapshot.builder()
                          .labels(
                              Labels.of(
                                  "service",
                                  service,
                                  "state",
                                  state.name().toLowerCase(Locale.ROOT)))
                          .value(state == canary.state() ? 1 : 0)
                          .build());
                }
              });
    }
    return MetricSnapshots.of(gauge.build());
  }
}
