package dev.rollcall.core.lease;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Post;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The heartbeats that this replica has heard. They are answered from memory, and posted in batches.
 */
public final class Heartbeats {
  public static final Duration POST_INTERVAL = ofMillis(250);

  /**
   * How long after a post heartbeats are still answered from memory. It is well within {@link
   * Presence#TTL}, so a replica that is no longer listed has stopped doing so.
   */
  private static final Duration CREDIT = ofMillis(2500);

  private final Presence presence;
  private final LeaseTable leases;
  private final SteadyClock clock;
  private final String key = Keys.POSTS + UUID.randomUUID();
  private Set<Long> unposted = new HashSet<>();
  private Sinks.Empty<Void> nextPost = Sinks.empty();
  private Instant creditEnds = Instant.MIN;

  public Heartbeats(Presence presence, LeaseTable leases, SteadyClock clock) {
    this.presence = presence;
    this.leases = leases;
    this.clock = clock;
  }

  /**
   * Notes a heartbeat, and tells whether it came in time. If not, the answer comes once it has been
   * posted, and the reaper may have deleted the instance before that.
   */
  public Mono<Boolean> hear(InstanceKey instance) {
    long hash = Keys.hash(instance);
    boolean inTime = leases.noteHeartbeat(hash);
    synchronized (this) {
      unposted.add(hash);
      return inTime && hasCredit() ? Mono.just(true) : nextPost.asMono().thenReturn(false);
    }
  }

  /** Completes if a heartbeat would be answered. */
  public synchronized Mono<Void> check() {
    return hasCredit() ? Mono.empty() : nextPost.asMono();
  }

  /** Posts what has been heard, even if that is nothing. Gives the time until the next post. */
  public Mono<Duration> round() {
    Instant began = clock.instant();
    return post(false)
        .then(
            Mono.fromSupplier(() -> POST_INTERVAL.minus(Duration.between(began, clock.instant()))))
        .onErrorReturn(POST_INTERVAL);
  }

  /** Without this last post, the replica's end would count as an outage. */
  public Mono<Void> sayGoodbye() {
    return post(true).onErrorComplete();
  }

  private synchronized Mono<Void> post(boolean last) {
    Instant began = clock.instant();
    Set<Long> heard = unposted;
    Sinks.Empty<Void> posted = nextPost;
    unposted = new HashSet<>();
    nextPost = Sinks.empty();
    return presence
        .post(key, new Post(last, heard).encode())
        .doOnError(failure -> putBack(heard))
        .doOnCancel(() -> putBack(heard))
        // Nothing can be deleted while etcd is full, so heartbeats may go on being answered.
        .onErrorComplete(StoreException::isFull)
        .doOnError(posted::tryEmitError)
        .doOnSuccess(
            done -> {
              extendCredit(began);
              posted.tryEmitEmpty();
            });
  }

  private synchronized void putBack(Set<Long> heard) {
    unposted.addAll(heard);
  }

  private synchronized void extendCredit(Instant from) {
    creditEnds = from.plus(CREDIT);
  }

  private boolean hasCredit() {
    return clock.instant().isBefore(creditEnds);
  }
}
