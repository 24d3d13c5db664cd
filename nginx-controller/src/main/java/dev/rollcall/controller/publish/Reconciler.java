package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.NginxRenderer;
import dev.rollcall.controller.nginx.Rendering;
import dev.rollcall.controller.nginx.Sites;
import dev.rollcall.controller.nginx.TrafficLog;
import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.Publisher;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.traffic.TrafficListener;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.store.Epochs;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.text.NamePatterns;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one pool's file match the catalog. Safe to call at any time, from one thread. */
final class Reconciler {
  private static final Logger log = LoggerFactory.getLogger(Reconciler.class);

  /**
   * How long to hold an old file: longer than the 30 s between a default Eureka client's
   * heartbeats.
   */
  private static final Duration RETURN_TIME = ofSeconds(35);

  private final String pool;
  private final ServiceNotice notice;
  private final Catalog catalog;
  private final RouteSource routes;
  private final Exposure exposure;
  private final TrafficListener traffic;
  private final Supplier<Sites> sites;
  private final Publisher publisher;
  private final SteadyClock clock;
  private final Timer renderTime;
  private final SlowStarts slowStarts = new SlowStarts();

  /** The file as this controller last wrote or accepted it. */
  private @Nullable ConfigFile own;

  private @Nullable Instant holdUntil;
  private @Nullable Input renderedFrom;
  private Rendering rendered = new Rendering(List.of());
  private @Nullable Rendering ownRendering;
  private volatile NamePatterns served = NamePatterns.NONE;

  /** The outcome of a round. */
  record Result(Publication publication, boolean written) {}

  private record Input(
      List<Service> services,
      RouteTable routes,
      Teams teams,
      Optional<TrafficLog> traffic,
      Map<InstanceKey, Integer> warming,
      Sites sites) {}

  Reconciler(
      LocalPools.Pool pool,
      Catalog catalog,
      RouteSource routes,
      TrafficListener traffic,
      Supplier<Sites> sites,
      ServiceNotice notice,
      SteadyClock clock,
      MeterRegistry meters) {
    this.renderTime =
        Timer.builder("rollcall.render")
            .description("Time to render the gateway's file")
            .tag("pool", pool.name())
            .register(meters);
    this.catalog = catalog;
    this.routes = routes;
    this.exposure = pool.exposure();
    this.traffic = traffic;
    this.sites = sites;
    this.publisher = pool.publisher();
    this.pool = pool.name();
    this.notice = notice;
    this.clock = clock;
  }

  /** Whether the file will change with time alone. */
  boolean isInSlowStart() {
    return renderedFrom != null && !renderedFrom.warming().isEmpty();
  }

  void standBy() {
    slowStarts.forget();
  }

  boolean serves(String service) {
    return served.matches(service);
  }

  /**
   * Publishes the file if it differs from what is there. Gives nothing while an old file is being
   * held, after a wipe that no process saw.
   */
  Optional<Result> reconcile(Instant since) {
    Publisher.Slot slot = publisher.read();
    ConfigFile found = slot.file().orElse(null);
    // A file that this controller did not write may come from a newer catalog than its own. So it
    // catches up with etcd, and the slot refuses the write if the file changes again meanwhile.
    boolean foreign = found != null && !found.equals(own);
    RouteTable table = foreign ? routes.refresh() : routes.table();
    NamePatterns services = exposure.services(table);
    notice.give(pool, services);
    if (own == null && found != null && waitsForInstances(found)) {
      return Optional.empty();
    }
    // A drain that came before the notice has not waited for this pool, so the file must show it.
    Snapshot snapshot =
        foreign || !served.includes(services)
            ? requireNonNull(catalog.refresh().block())
            : catalog.snapshot();
    served = services;
    Rendering rendering = render(snapshot.services(), table);
    String epoch = snapshot.revision().epoch();
    ConfigFile file = found;
    if (file == null || !shows(file, epoch, rendering)) {
      // The clock keeps generations rising when the file itself was lost.
      long generation =
          Math.max(
              Math.max(generationOf(found), generationOf(own)) + 1, clock.instant().toEpochMilli());
      file = fileOf(generation, epoch, rendering);
      slot.replace(file);
      log.info(
          "Published generation {} for the pool {}: {} services, {} instances, {} routes",
          generation,
          pool,
          snapshot.services().all().size(),
          snapshot.services().instanceCount(),
          table.routes().size());
    }
    own = file;
    ownRendering = rendering;
    return Optional.of(
        new Result(
            new Publication(pool, file.generation(), snapshot.confirmable(), table, since),
            !file.equals(found)));
  }

  private boolean shows(ConfigFile file, String epoch, Rendering rendering) {
    return file.equals(own)
        ? file.epoch().equals(epoch) && rendering.equals(ownRendering)
        : file.generation() >= generationOf(own)
            && file.equals(fileOf(file.generation(), epoch, rendering));
  }

  private ConfigFile fileOf(long generation, String epoch, Rendering rendering) {
    return new ConfigFile(generation, epoch, publisher.fit(rendering.text(generation)));
  }

  private static long generationOf(@Nullable ConfigFile file) {
    return file == null ? 0 : file.generation();
  }

  /**
   * Whether to hold a file from another epoch. If etcd was wiped while nothing ran that could write
   * its data back, that file is the only record of the instances until they register again.
   */
  private boolean waitsForInstances(ConfigFile found) {
    Snapshot snapshot = catalog.snapshot();
    if (found.epoch().isEmpty()
        || found.epoch().equals(snapshot.revision().epoch())
        || !found.body().contains("upstream ")
        || Epochs.recoveries(snapshot.revision().epoch()) > Epochs.recoveries(found.epoch())) {
      return false;
    }
    if (holdUntil == null) {
      log.warn(
          "The published file is from another etcd; it stays for {} s, so that instances can"
              + " register again",
          RETURN_TIME.toSeconds());
      holdUntil = clock.instant().plus(RETURN_TIME);
    }
    return clock.instant().isBefore(holdUntil);
  }

  private Rendering render(Services services, RouteTable table) {
    // An unchanged service is the same object, so a change in another pool costs no rendering.
    Input input =
        new Input(
            services.all().stream().filter(service -> serves(service.name())).toList(),
            table,
            routes.teams(),
            traffic.log(this::serves),
            Map.copyOf(
                Maps.filterKeys(
                    slowStarts.percents(services, table, clock.instant()),
                    key -> serves(key.service()))),
            sites.get());
    if (!input.equals(renderedFrom)) {
      rendered =
          renderTime.record(
              () ->
                  new NginxRenderer(exposure, input.teams())
                      .render(services, table, input.traffic(), input.warming(), input.sites()));
      renderedFrom = input;
      traffic.follow(table, input.sites());
    }
    return rendered;
  }
}
