package dev.rollcall.core.lease;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.loop.Claim;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import reactor.core.publisher.Mono;

/**
 * A claim that all processes on one etcd compete for. It ends with its holder's {@link Presence}.
 */
public final class Lock implements Claim {
  private static final Duration INTERVAL = ofMillis(200);
  private static final String PREFERRED = "preferred ";

  private final Store store;
  private final Mirror mirror;
  private final Presence presence;
  private final String key;
  private final String holder;

  /** A preferred process takes the lock from one that is not. */
  public Lock(Store store, Mirror mirror, Presence presence, String name, boolean preferred) {
    this.store = store;
    this.mirror = mirror;
    this.presence = presence;
    this.key = Keys.LOCKS + name;
    this.holder = (preferred ? PREFERRED : "") + UUID.randomUUID();
  }

  /** The condition that this process holds the lock, which it can learn late that it does not. */
  public Optional<Txn.Condition> fence() {
    return mirror
        .state()
        .key(key)
        .filter(held -> held.text().equals(holder))
        .map(held -> Txn.writtenAt(key, held.revision()));
  }

  public boolean isHeldByAnyone() {
    return mirror.state().key(key).isPresent();
  }

  /** Takes the lock if it can be had. Gives the time until the next try. */
  public Mono<Duration> compete() {
    Optional<KeyValue> held = mirror.state().key(key);
    boolean open =
        held.map(other -> holder.startsWith(PREFERRED) && !other.text().startsWith(PREFERRED))
            .orElse(true);
    if (!open || presence.lease() == 0) {
      return Mono.just(INTERVAL);
    }
    Txn take =
        Txn.of(new Txn.Operation(key, ByteString.copyFromUtf8(holder), presence.lease()))
            .onlyIf(Txn.writtenAt(key, held.map(KeyValue::revision).orElse(0L)));
    // The mirror and the presence report what is wrong with the store.
    return mirror.whileCurrent(store.commit(take)).onErrorComplete().thenReturn(INTERVAL);
  }

  @Override
  public Duration renew() {
    return requireNonNull(compete().block());
  }

  @Override
  public boolean isHeld() {
    return mirror.isCurrent() && fence().isPresent();
  }

  /** Does not wait, since the supervisor calls it. */
  @Override
  public void release() {
    fence()
        .ifPresent(
            mine ->
                store.commit(Txn.of(Txn.delete(key)).onlyIf(mine)).onErrorComplete().subscribe());
  }
}
