package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.api.eureka.Submission;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Locks;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.work.Worker;
import jakarta.annotation.PostConstruct;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;

/** Mirrors instances to and from a Eureka server, on whichever replica holds the lock. */
@Component
@ConditionalOnProperty("rollcall.eureka.bridge.url")
final class Bridge implements AutoCloseable {
  private static final Duration LOCK_INTERVAL = ofSeconds(1);
  private static final Duration RENEWAL_INTERVAL = ofSeconds(10);

  private final Catalog catalog;
  private final Locks locks;
  private final Duration interval;
  private final OldEureka eureka;
  private final Importer importer;
  private final Exporter exporter;
  private final String holder = UUID.randomUUID().toString();

  // Three loops, so that a slow Eureka costs neither the lock nor the imported leases.
  private final List<Worker> workers =
      List.of(
          new Worker("Holding the bridge's lock", this::hold),
          new Worker("Bridging to Eureka", this::mirror),
          new Worker("Renewing imported instances", this::renew));
  private volatile boolean holding;

  Bridge(
      Catalog catalog,
      Registry registry,
      Locks locks,
      Admission admission,
      BridgeSettings settings,
      Clock clock) {
    this.catalog = catalog;
    this.locks = locks;
    this.interval = settings.interval();
    this.eureka = new OldEureka(requireNonNull(settings.url()));
    this.importer = new Importer(catalog, registry, admission, clock);
    this.exporter = new Exporter(eureka, clock);
  }

  @PostConstruct
  void start() {
    workers.forEach(Worker::start);
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
  }

  private Duration hold() {
    holding =
        catalog.isLoaded()
            && Boolean.TRUE.equals(
                locks.hold("eureka-bridge", holder).onErrorReturn(false).block());
    return LOCK_INTERVAL;
  }

  private Duration mirror() throws InterruptedException {
    if (holding) {
      List<Submission> remote;
      try {
        remote = eureka.all();
      } catch (RuntimeException e) {
        importer.noteOutage();
        throw e;
      }
      importer.follow(remote);
      exporter.follow(catalog.snapshot().services(), remote);
    }
    return interval;
  }

  private Duration renew() {
    if (holding) {
      importer.renewAll();
    }
    return RENEWAL_INTERVAL;
  }
}
