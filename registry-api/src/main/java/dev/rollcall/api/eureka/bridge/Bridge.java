package dev.rollcall.api.eureka.bridge;

import static java.util.Objects.requireNonNull;

import dev.rollcall.api.eureka.Submission;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.lease.Lock;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.time.SteadyClock;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;

/** Copies instances to and from a Eureka server, on whichever replica holds the bridge's lock. */
@Component
@ConditionalOnProperty("rollcall.eureka.bridge.url")
final class Bridge implements Looping {

  private static final int RENEWALS_PER_TTL = 6;

  private final Catalog catalog;
  private final Leadership leadership;
  private final BridgeSettings settings;
  private final OldEureka eureka;
  private final Importer importer;
  private final Exporter exporter;

  // Two loops, so that imported instances keep their leases while Eureka is slow.
  private final Loop copying;
  private final Loop renewing;

  Bridge(
      Registry registry,
      Store store,
      Mirror mirror,
      Presence presence,
      Admission admission,
      BridgeSettings settings,
      Clock clock,
      SteadyClock steady,
      Supervisor supervisor) {
    this.catalog = mirror;

    this.settings = settings;
    this.eureka = new OldEureka(requireNonNull(settings.url()));
    this.importer = new Importer(catalog, registry, admission, settings.ttl(), clock, steady);
    this.exporter = new Exporter(eureka, steady);
    this.leadership =
        new Leadership(
            "Holding the bridge's lock",
            new Lock(store, mirror, presence, "eureka-bridge", false),
            supervisor,
            catalog);
    this.copying =
        new Loop("Bridging to Eureka", leadership.only(this::copy, importer::noteOutage));
    this.renewing = new Loop("Renewing imported instances", leadership.only(this::renew));
  }

  @Override
  public List<Loop> loops() {
    return leadership.loopsWith(copying, renewing);
  }

  private Duration copy() throws InterruptedException {
    List<Submission> remote;
    try {
      remote = eureka.all();
    } catch (RuntimeException e) {
      importer.noteOutage();
      eureka.useNextServer();
      throw e;
    }
    importer.follow(remote, copying::noteProgress);
    exporter.follow(catalog.snapshot().services(), remote, copying::noteProgress);
    return settings.interval();
  }

  private Duration renew() {
    importer.renewAll(renewing::noteProgress);
    return settings.ttl().dividedBy(RENEWALS_PER_TTL);
  }
}
