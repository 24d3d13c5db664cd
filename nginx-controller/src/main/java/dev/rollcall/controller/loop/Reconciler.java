package dev.rollcall.controller.loop;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.controller.nginx.NginxRenderer;
import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.controller.platform.Publisher;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Makes the published file match the catalog. Safe to call at any time, from one thread. */
@Component
final class Reconciler {
  private static final Logger log = LoggerFactory.getLogger(Reconciler.class);
  private static final Duration REFRESH_TIMEOUT = ofSeconds(30);

  private final Catalog catalog;
  private final NginxRenderer renderer;
  private final Publisher publisher;
  private final Clock clock;

  private @Nullable ConfigFile own;
  private @Nullable Services renderedFrom;
  private String rendered = "";

  /** The outcome of a round. */
  record Result(Publication publication, boolean written) {}

  Reconciler(Catalog catalog, NginxRenderer renderer, Publisher publisher, Clock clock) {
    this.catalog = catalog;
    this.renderer = renderer;
    this.publisher = publisher;
    this.clock = clock;
  }

  Result reconcile(Instant since) {
    Publisher.Slot slot = publisher.read();
    ConfigFile found = slot.file().orElse(null);
    // Another controller may know more than this one. Catching up after the read, and writing only
    // if the file is still the one read, means that routes never go back.
    Snapshot snapshot =
        found == null || found.equals(own)
            ? catalog.snapshot()
            : requireNonNull(catalog.refresh().block(REFRESH_TIMEOUT));

    long generation =
        Math.max(found == null ? 0 : found.generation(), own == null ? 0 : own.generation());
    ConfigFile wanted =
        new ConfigFile(generation, snapshot.revision().epoch(), body(snapshot.services()));
    boolean write = !wanted.equals(found);
    if (write) {
      // The clock keeps generations rising when the file itself was lost.
      wanted =
          new ConfigFile(Math.max(generation + 1, clock.millis()), wanted.epoch(), wanted.body());
      slot.replace(wanted);
      log.info(
          "Published generation {}: {} services, {} instances",
          wanted.generation(),
          snapshot.services().all().size(),
          snapshot.services().instanceCount());
    }
    own = wanted;
    return new Result(new Publication(wanted.generation(), vouchedFor(snapshot), since), write);
  }

  @SuppressWarnings("ReferenceEquality") // Unchanged services are the same object.
  private String body(Services services) {
    if (services != renderedFrom) {
      rendered = publisher.fit(renderer.render(services));
      renderedFrom = services;
    }
    return rendered;
  }

  /** A file that still routes instances which etcd has lost proves no drain. */
  private static Revision vouchedFor(Snapshot snapshot) {
    return snapshot.isStale() ? new Revision(snapshot.revision().epoch(), 0) : snapshot.revision();
  }
}
