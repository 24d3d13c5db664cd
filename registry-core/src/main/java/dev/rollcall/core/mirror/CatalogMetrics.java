package dev.rollcall.core.mirror;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.gateway.PoolReport;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.function.Function;

/** The gauges that both programs read off their catalog. */
public final class CatalogMetrics implements MeterBinder {
  private final Catalog catalog;

  public CatalogMetrics(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public void bindTo(MeterRegistry meters) {
    Gauge.builder("rollcall.catalog.stale", () -> catalog.isCurrent() ? 0 : 1)
        .description("1 while this process has no catalog, or a stale one")
        .register(meters);
    gauge("rollcall.instances", snapshot -> snapshot.services().instanceCount())
        .description("Registered instances")
        .register(meters);
    gauge("rollcall.controllers", snapshot -> snapshot.pools().controllers().names().size())
        .description("Running controllers")
        .register(meters);
    gauge(
            "rollcall.controllers.leading",
            snapshot -> snapshot.pools().controllers().leader().isPresent() ? 1 : 0)
        .description("1 while a running controller leads")
        .register(meters);
    gauge(
            "rollcall.pools.unattended",
            snapshot ->
                snapshot.pools().all().stream()
                    .filter(pool -> !pool.installation().equals(PoolReport.UNNAMED))
                    .filter(pool -> !snapshot.pools().controllers().leads(pool.installation()))
                    .count())
        .description("Pools whose installation has no leading controller; they hold up drains")
        .register(meters);
    for (KeepReason cause : KeepReason.values()) {
      gauge("rollcall.instances.kept", snapshot -> keptFor(cause, snapshot))
          .tag("cause", cause.name().toLowerCase(Locale.ROOT))
          .description("Instances that are kept though their heartbeats are missing")
          .register(meters);
    }
  }

  private Gauge.Builder<?> gauge(String name, Function<Snapshot, Number> value) {
    return Gauge.builder(
        name, () -> catalog.isLoaded() ? value.apply(catalog.snapshot()) : Double.NaN);
  }

  private static long keptFor(KeepReason cause, Snapshot snapshot) {
    return snapshot
        .services()
        .instances()
        .map(Instance::kept)
        .filter(kept -> kept != null && kept.cause() == cause)
        .count();
  }
}
