package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.controller.nginx.NginxRenderer;
import dev.rollcall.controller.nginx.TrafficLog;
import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.controller.platform.Publisher;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.traffic.TrafficListener;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.store.Epochs;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Makes the published file match the catalog. Safe to call at any time, from one thread. */
@Component
final class Reconciler {
  private static final Logger log = LoggerFactory.getLogger(Reconciler.class);

  /**
   * How long to hold an old file: longer than the 30 s between a default Eureka client's
   * heartbeats.
   */
  private static final Duration RETURN_TIME = ofSeconds(35);

  private final Catalog catalog;
  private final RouteSource routes;
  private final NginxRenderer renderer;
  private final TrafficListener traffic;
  private final Publisher publisher;
  private final SteadyClock clock;
  private final Timer renderTime;

  /** The file as this controller last wrote or accepted it. */
  private @Nullable ConfigFile own;

  private @Nullable Instant holdUntil;
  private @Nullable Input renderedFrom;
  private String rendered = "";

  /** The outcome of a round. */
  record Result(Publication publication, boolean written) {}

  private record Input(Services services, RouteTable routes, Optional<TrafficLog> traffic) {}

  Reconciler(
      Catalog catalog,
      RouteSource routes,
      NginxRenderer renderer,
      TrafficListener traffic,
      Publisher publisher,
      SteadyClock clock,
      MeterRegistry meters) {
    this.renderTime =
        Timer.builder("rollcall.render")
            .description("Time to render the gateway's file")
            .register(meters);
    this.catalog = catalog;
    this.routes = routes;
    this.renderer = renderer;
    this.traffic = traffic;
    this.publisher = publisher;
    this.clock = clock;
  }

  /** Sets what to call when an input other than the catalog changes. */
  void onChange(Runnable listener) {
    routes.onChange(listener);
    traffic.onChange(listener);
  }

  /**
   * Publishes the file if it differs from what is there. Gives nothing while an old file is being
   * held, after a wipe that no process saw.
   */
  Optional<Result> reconcile(Instant since) {
    Publisher.Slot slot = publisher.read();
    ConfigFile found = slot.file().orElse(null);
    if (own == null && found != null && waitsForInstances(found)) {
      return Optional.empty();
    }
    // A file that this controller did not write may come from a newer catalog than its own. So it
    // catches up with etcd, and the slot refuses the write if the file changes again meanwhile.
    boolean foreign = found != null && !found.equals(own);
    RouteTable table = foreign ? routes.refresh() : routes.table();
    Snapshot snapshot = foreign ? requireNonNull(catalog.refresh().block()) : catalog.snapshot();

    long generation =
        Math.max(found == null ? 0 : found.generation(), own == null ? 0 : own.generation());
    ConfigFile wanted =
        new ConfigFile(
            generation,
            snapshot.revision().epoch(),
            body(new Input(snapshot.services(), table, traffic.log())));
    boolean write = !wanted.equals(found);
    if (write) {
      // The clock keeps generations rising when the file itself was lost.
      wanted =
          new ConfigFile(
              Math.max(generation + 1, clock.instant().toEpochMilli()),
              wanted.epoch(),
              wanted.body());
      slot.replace(wanted);
      log.info(
          "Published generation {}: {} services, {} instances, {} routes",
          wanted.generation(),
          snapshot.services().all().size(),
          snapshot.services().instanceCount(),
          table.routes().size());
    }
    own = wanted;
    return Optional.of(
        new Result(
            new Publication(wanted.generation(), snapshot.confirmable(), table, since), write));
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

  private String body(Input input) {
    if (!input.equals(renderedFrom)) {
      renderTime.record(
          () -> {
            rendered =
                publisher.fit(renderer.render(input.services(), input.routes(), input.traffic()));
          });
      renderedFrom = input;
      traffic.follow(input.routes());
    }
    return rendered;
  }
}
