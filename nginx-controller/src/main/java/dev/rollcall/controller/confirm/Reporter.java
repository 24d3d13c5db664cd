package dev.rollcall.controller.confirm;

import com.google.protobuf.ByteString;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import dev.rollcall.core.text.NamePatterns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps one pool's report in etcd. A service joins it before any file has the service, and leaves
 * it once no gateway has such a file.
 */
final class Reporter {

  private final String pool;
  private final Installation installation;
  private final Mirror mirror;
  private final Store store;

  /** Those of the next file; null until this controller has worked one out as the leader. */
  private @Nullable NamePatterns wanted;

  /** The first generation that has only those. */
  private long wantedSince = Long.MAX_VALUE;

  /** Those that etcd is certain to list. */
  private volatile NamePatterns listed = NamePatterns.ALL;

  Reporter(String pool, Installation installation, Mirror mirror, Store store) {
    this.pool = pool;
    this.installation = installation;
    this.mirror = mirror;
    this.store = store;
  }

  boolean serves(String service) {
    return listed.matches(service);
  }

  synchronized void standBy() {
    wanted = null;
  }

  synchronized void include(NamePatterns services) {
    Optional<PoolReport> stored = stored();
    if (wanted == null) {
      listed = stored.map(PoolReport::services).orElse(services);
    }
    if (!listed.includes(services)
        || stored.filter(report -> report.services().includes(services)).isEmpty()) {
      write(listed.plus(services), progress());
    }
    if (!services.equals(wanted)) {
      wanted = services;
      wantedSince = Long.MAX_VALUE;
    }
  }

  /** Takes the generation that followed {@link #include}. */
  synchronized void published(long generation) {
    wantedSince = Math.min(wantedSince, generation);
  }

  synchronized void record(GatewayReport progress, long settledGeneration) {
    Optional<PoolReport> stored = stored();
    NamePatterns services =
        wanted == null
            ? stored.map(PoolReport::services).orElse(listed)
            : settledGeneration >= wantedSince ? wanted : listed;
    if (!mirror.snapshot().isStale() && !stored.equals(Optional.of(report(services, progress)))) {
      write(services, progress);
    }
  }

  /** As etcd has it. */
  GatewayReport progress() {
    return stored().map(PoolReport::progress).orElse(GatewayReport.NONE);
  }

  private void write(NamePatterns services, GatewayReport progress) {
    String key = Keys.pool(installation.name(), pool);
    List<Txn.Operation> puts = new ArrayList<>();
    puts.add(Txn.put(key, Values.encode(report(services, progress), value(key))));
    // For replicas of release 0.2.0, unless a controller of that release keeps it.
    if (pool.equals(PoolReport.DEFAULT)
        && !mirror.snapshot().pools().controllers().leads(PoolReport.UNNAMED)) {
      puts.add(Txn.put(Keys.GATEWAYS, Values.encode(progress, value(Keys.GATEWAYS))));
    }
    // A write that fails may still arrive, so from here on only what both lists have is certain.
    if (!services.includes(listed)) {
      listed = services;
    }
    // A former leader that wakes up must not put back its own list.
    long seen = mirror.state().key(key).map(KeyValue::revision).orElse(0L);
    store
        .inTime(
            store.commit(new Txn(List.of(Txn.writtenAt(key, seen)), puts)).flatMap(mirror::reach))
        .switchIfEmpty(
            Mono.error(() -> new IllegalStateException("Another controller has written " + key)))
        .block();
    listed = services;
  }

  private PoolReport report(NamePatterns services, GatewayReport progress) {
    return new PoolReport(installation.name(), pool, services, progress);
  }

  private Optional<PoolReport> stored() {
    return mirror.snapshot().pools().find(installation.name(), pool);
  }

  private ByteString value(String key) {
    return mirror.state().key(key).map(KeyValue::value).orElse(ByteString.EMPTY);
  }
}
