package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.StoreException;
import dev.rollcall.core.loop.Loop;
import io.etcd.jetcd.Watch;
import io.etcd.jetcd.options.WatchOption;
import io.etcd.jetcd.watch.WatchEvent;
import io.etcd.jetcd.watch.WatchResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Follows etcd: lists at one revision, watches from the next, and starts over on any doubt. jetcd's
 * own resumption of a watch can skip events, so it is never relied on.
 */
final class Mirror implements Catalog {
  private static final Logger log = LoggerFactory.getLogger(Mirror.class);
  private static final Duration PROBE_INTERVAL = ofSeconds(1);
  private static final Duration RETRY_DELAY = ofMillis(300);
  private static final Duration RELIST_INTERVAL = ofMinutes(10);

  private final Etcd etcd;
  private final Clock clock;
  private final MirrorState state = new MirrorState();
  private final FormerInstances former;
  private final Feed feed = new Feed();
  private final Queue<MonoSink<Snapshot>> refreshes = new ConcurrentLinkedQueue<>();

  private final Loop loop = new Loop("Mirroring etcd", this::round);
  private @Nullable Follower follower;
  private boolean outageLogged;

  Mirror(Etcd etcd, Clock clock) {
    this.etcd = etcd;
    this.clock = clock;
    this.former = new FormerInstances(clock);
  }

  Loop loop() {
    return loop;
  }

  @Override
  public boolean isLoaded() {
    return feed.latest().isPresent();
  }

  @Override
  public Snapshot snapshot() {
    return feed.latest()
        .orElseThrow(
            () ->
                new StoreException(
                    StoreException.Kind.UNAVAILABLE,
                    "The catalog has not been loaded from etcd yet",
                    null));
  }

  @Override
  public Flux<Snapshot> snapshots() {
    return feed.snapshots();
  }

  @Override
  public long electionTerm() {
    return isLoaded() ? etcd.electionTerm() : 0;
  }

  @Override
  public Mono<Snapshot> refresh() {
    return Mono.create(
        answer -> {
          refreshes.add(answer);
          loop.wake();
        });
  }

  /**
   * What etcd last held for an instance. Empty for a former instance, which only snapshots show.
   */
  Optional<Row> row(InstanceKey key) {
    return state.row(key);
  }

  /** Gives the first snapshot that shows a write to an instance or the barrier. */
  Mono<Snapshot> showing(long revision) {
    return feed.first(
        snapshot -> snapshot.revision().number() >= revision && !snapshot.isDisconnected());
  }

  /** Checks the watch, and lists and watches anew if there is none or it is in any doubt. */
  private Duration round() throws InterruptedException {
    try {
      Follower current = follower;
      if (current == null || !refreshes.isEmpty() || !current.isSound() || !probe()) {
        stopFollowing();
        if (current != null) {
          current.throwIfFailed();
        }
        follower = new Follower(list());
      }
      return PROBE_INTERVAL;
    } catch (RuntimeException | Error e) {
      stopFollowing();
      if (!Thread.currentThread().isInterrupted()) {
        disconnect(e);
      }
      // After the disconnect, so that a mirror that dies leaves its catalog marked stale.
      Loop.throwIfFatal(e);
      // A wake-up would cut a returned wait short, and each failed watch sends one.
      Thread.sleep(RETRY_DELAY.toMillis());
      return Duration.ZERO;
    }
  }

  private void stopFollowing() {
    Follower current = follower;
    follower = null;
    if (current != null) {
      current.stop();
    }
  }

  private synchronized Revision list() {
    List<MonoSink<Snapshot>> waiting = List.copyOf(refreshes);
    Listing listing = Listing.open(etcd, state.position());
    state.load(listing.revision(), listing.keys().peek(key -> loop.noteProgress()));
    if (outageLogged || !isLoaded()) {
      log.info("Following etcd at {}: {} instances", etcd.member().url(), state.instanceCount());
      outageLogged = false;
    }
    Snapshot snapshot = publish(true);
    refreshes.removeAll(waiting);
    waiting.forEach(answer -> answer.success(snapshot));
    return listing.revision();
  }

  /** A watch on a frozen member stays silent, so only a read shows that etcd is still there. */
  private boolean probe() {
    Revision known;
    synchronized (this) {
      if (former.hasExpired()) {
        publish(true);
      }
      known = state.position();
    }
    return requireNonNull(Listing.head(etcd).block()).hasReached(known);
  }

  private Snapshot publish(boolean connected) {
    Snapshot snapshot = former.addTo(state.snapshot(connected));
    feed.publish(snapshot);
    return snapshot;
  }

  private synchronized void disconnect(Throwable cause) {
    if (!outageLogged) {
      log.warn("No contact with etcd at {}: {}", etcd.member().url(), cause.getMessage());
      outageLogged = true;
      if (isLoaded()) {
        publish(false);
      }
    }
    for (var answer = refreshes.poll(); answer != null; answer = refreshes.poll()) {
      answer.error(cause);
    }
    try {
      etcd.reconnect();
    } catch (RuntimeException e) {
      log.warn("Cannot connect to etcd: {}", e.toString());
    }
  }

  /** Applies one watch's events, and none after that watch has given cause for doubt. */
  private final class Follower implements Watch.Listener {
    private final Instant until = clock.instant().plus(RELIST_INTERVAL);
    private final Watch.Watcher watcher;
    private volatile boolean stopped;
    private volatile @Nullable Throwable failure;

    Follower(Revision listed) {
      WatchOption option =
          WatchOption.builder()
              .isPrefix(true)
              .withRevision(listed.number() + 1)
              .withRequireLeader(true)
              .build();
      this.watcher = etcd.member().client().getWatchClient().watch(Keys.PREFIX, option, this);
    }

    boolean isSound() {
      return !stopped && clock.instant().isBefore(until);
    }

    @Override
    public void onNext(WatchResponse response) {
      if (stopped) {
        return;
      }
      try {
        apply(response.getEvents());
      } catch (RuntimeException | Error e) {
        // This is jetcd's thread, which the supervisor does not see, so the loop takes the failure.
        onError(e);
      }
    }

    private void apply(List<WatchEvent> events) {
      synchronized (Mirror.this) {
        if (events.stream().anyMatch(event -> event.getKeyValue().getKey().equals(Keys.EPOCH))) {
          onCompleted();
        } else if (!stopped && !events.isEmpty()) {
          events.forEach(state::apply);
          publish(true);
        }
      }
    }

    @Override
    public void onError(Throwable cause) {
      if (!stopped) {
        failure = cause;
      }
      onCompleted();
    }

    @Override
    public void onCompleted() {
      if (!stopped) {
        stopped = true;
        loop.wake();
      }
    }

    void stop() {
      synchronized (Mirror.this) {
        stopped = true;
      }
      watcher.close();
    }

    void throwIfFailed() {
      Throwable cause = failure;
      if (cause != null) {

        throw new StoreException(
            StoreException.Kind.UNAVAILABLE, "The watch failed: " + cause.getMessage(), cause);
      }
    }
  }
}
