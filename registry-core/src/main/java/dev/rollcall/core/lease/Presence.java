package dev.rollcall.core.lease;

import static java.time.Duration.ofSeconds;

import com.google.protobuf.ByteString;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/**
 * Lists this process in the store for as long as it runs, on its one etcd lease. Each post also
 * writes the pulse, by which everyone sees that the store takes writes and has not been restored.
 */
public final class Presence implements AutoCloseable {
  public static final Duration TTL = ofSeconds(5);
  private static final Duration RENEWAL_INTERVAL = ofSeconds(1);

  private final Store store;
  private final Mirror mirror;
  private final SteadyClock clock;
  private volatile long lease;
  private Instant renewAt = Instant.MIN;

  public Presence(Store store, Mirror mirror, SteadyClock clock) {
    this.store = store;
    this.mirror = mirror;
    this.clock = clock;
  }

  public Mono<Void> post(String key, ByteString value) {
    return post(Map.of(key, value));
  }

  /** Writes keys that end with this process. Takes one call at a time. */
  public Mono<Void> post(Map<String, ByteString> values) {
    return mirror
        .whileCurrent(Mono.defer(this::renewIfDue))
        .map(
            id ->
                Stream.concat(
                    values.entrySet().stream()
                        .map(each -> new Txn.Operation(each.getKey(), each.getValue(), id)),
                    Stream.of(Txn.put(Keys.PULSE, ""))))
        .flatMap(operations -> store.commit(new Txn(mirror.fence(), operations.toList())))
        .switchIfEmpty(
            Mono.error(() -> StoreException.unavailable("etcd's data has been replaced")))
        .then();
  }

  /** The etcd lease; 0 before the first post. */
  long lease() {
    return lease;
  }

  /** Ends this process's keys and locks now, so that nobody waits for them. */
  public Mono<Void> leave() {
    return lease == 0 ? Mono.empty() : store.revoke(lease).onErrorComplete();
  }

  @Override
  public void close() {
    leave().block();
  }

  private Mono<Long> renewIfDue() {
    Instant now = clock.instant();
    if (now.isBefore(renewAt)) {
      return Mono.just(lease);
    }
    return (lease == 0 ? Mono.just(false) : store.inTime(store.renew(lease)))
        .flatMap(alive -> alive ? Mono.just(lease) : store.grant(TTL))
        .doOnNext(
            id -> {
              lease = id;
              renewAt = now.plus(RENEWAL_INTERVAL);
            });
  }
}
