package dev.rollcall.controller.confirm;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.publish.Publication;
import dev.rollcall.controller.publish.PublicationListener;
import dev.rollcall.controller.publish.ServiceNotice;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.text.NamePatterns;
import dev.rollcall.core.time.SteadyClock;
import dev.rollcall.core.writer.PoolWriter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Runs a {@link Confirmer} for each pool, and forgets the pools that this installation has lost.
 */
@Component
final class Confirmers implements Looping, Confirmation, PublicationListener, ServiceNotice {

  private static final Logger log = LoggerFactory.getLogger(Confirmers.class);

  private final Map<String, Confirmer> byPool = new LinkedHashMap<>();
  private final LocalPools pools;
  private final Installation installation;
  private final Mirror mirror;
  private final PoolWriter writer;
  private final Loop pruning;

  Confirmers(
      LocalPools pools,
      Installation installation,
      Mirror mirror,
      Store store,
      PoolWriter writer,
      Leadership leadership,
      SteadyClock clock,
      MeterRegistry meters) {
    this.pools = pools;
    this.installation = installation;
    this.mirror = mirror;
    this.writer = writer;
    this.pruning = new Loop("Forgetting removed pools", leadership.only(this::prune));
    for (LocalPools.Pool pool : pools.all()) {
      Reporter reporter = new Reporter(pool.name(), installation, mirror, store);
      byPool.put(pool.name(), new Confirmer(pool, reporter, leadership, clock, meters));
    }
  }

  @Override
  public List<Loop> loops() {
    return Stream.concat(byPool.values().stream().map(Confirmer::loop), Stream.of(pruning))
        .toList();
  }

  @Override
  public void give(String pool, NamePatterns services) {
    of(pool).reporter().include(services);
  }

  @Override
  public void published(Publication publication) {
    of(publication.pool()).published(publication);
  }

  @Override
  public void failed(String pool, String cause, Instant since) {
    of(pool).failed(cause, since);
  }

  @Override
  public long settledGeneration(String pool) {
    return byPool.containsKey(pool) ? of(pool).settledGeneration() : 0;
  }

  @Override
  public boolean checksAccess(String pool) {
    return byPool.containsKey(pool) && of(pool).checksAccess();
  }

  @Override
  public boolean hasReached(String service, Revision revision) {
    return byPool.values().stream()
        .filter(pool -> pool.reporter().serves(service))
        .allMatch(pool -> pool.confirmed().hasReached(revision));
  }

  private Confirmer of(String pool) {
    return requireNonNull(byPool.get(pool));
  }

  private Duration prune() {
    String own = installation.name();
    Pools stored = mirror.snapshot().pools();
    // Without the default pool's report, the installation itself would be forgotten.
    if (stored.find(own, PoolReport.DEFAULT).isPresent()) {
      for (PoolReport pool : stored.all()) {
        if (pool.installation().equals(own)
            && !pools.has(pool.name())
            && !pools.stillRuns().test(pool.name())) {
          writer.forget(own, pool.name()).block();
          log.info("The pool {} is no longer set up, so drains stop waiting for it", pool.name());
        }
      }
    }
    return ofSeconds(1);
  }
}
