package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.StoreException;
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
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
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
final class Mirror implements Catalog, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Mirror.class);
  private static final Duration PROBE_INTERVAL = ofSeconds(1);
  private static final Duration RETRY_DELAY = ofMillis(300);
  private static final Duration RELIST_INTERVAL = ofMinutes(10);

  private final Etcd etcd;
  private final Clock clock;
  private final MirrorState state;
  private final Feed feed = new Feed();
  private final Queue<MonoSink<Snapshot>> refreshes = new ConcurrentLinkedQueue<>();
  private final Semaphore relist = new Semaphore(0);
  private final Thread thread = new Thread(this::run, "etcd-mirror");
  private volatile boolean closed;
  private boolean outageLogged;

  Mirror(Etcd etcd, Clock clock) {
    this.etcd = etcd;
    this.clock = clock;
    this.state = new MirrorState(clock);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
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
          relist.release();
        });
  }

  /** The instance's key as last seen. Former instances have none. */
  Optional<Row> row(InstanceKey key) {
    return state.row(key);
  }

  /** Gives the first snapshot that shows a write to an instance or the barrier. */
  Mono<Snapshot> showing(long revision) {
    return feed.first(
        snapshot -> snapshot.revision().number() >= revision && !snapshot.isDisconnected());
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  private void run() {
    while (!closed) {
      try {
        follow();
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException e) {
        if (!closed) {
          disconnect(e);
          Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
        }
      }
    }
  }

  /** Lists and watches. Returns when it is time to list again, and throws when etcd fails. */
  private void follow() throws InterruptedException {
    relist.drainPermits();
    Revision listed = list();
    Instant until = clock.instant().plus(RELIST_INTERVAL);
    WatchOption option =
        WatchOption.builder()
            .isPrefix(true)
            .withRevision(listed.number() + 1)
            .withRequireLeader(true)
            .build();
    Follower follower = new Follower();
    Watch.Watcher watcher =
        etcd.member().client().getWatchClient().watch(Keys.PREFIX, option, follower);
    try {
      boolean sound = true;
      while (sound && clock.instant().isBefore(until)) {
        sound = !relist.tryAcquire(PROBE_INTERVAL.toMillis(), TimeUnit.MILLISECONDS) && probe();
      }
    } finally {
      follower.stop();
      watcher.close();
    }
    follower.throwIfFailed();
  }

  private synchronized Revision list() {
    List<MonoSink<Snapshot>> waiting = List.copyOf(refreshes);
    Listing listing = Listing.open(etcd, state.position());
    state.load(listing);
    Snapshot snapshot = state.snapshot(true);
    if (outageLogged || !isLoaded()) {
      log.info(
          "Following etcd at {}: {} instances",
          etcd.member().url(),
          snapshot.services().instanceCount());
      outageLogged = false;
    }
    feed.publish(snapshot);
    refreshes.removeAll(waiting);
    waiting.forEach(answer -> answer.success(snapshot));
    return listing.revision();
  }

  /** A watch on a frozen member stays silent, so only a read shows that etcd is still there. */
  private boolean probe() {
    Revision known;
    synchronized (this) {
      if (state.expireFormerInstances()) {
        feed.publish(state.snapshot(true));
      }
      known = state.position();
    }
    return requireNonNull(Listing.head(etcd).block()).hasReached(known);
  }

  private synchronized void disconnect(RuntimeException cause) {
    if (!outageLogged) {
      log.warn("No contact with etcd at {}: {}", etcd.member().url(), cause.getMessage());
      outageLogged = true;
      if (isLoaded()) {
        feed.publish(state.snapshot(false));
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
    private volatile boolean stopped;
    private volatile @Nullable Throwable failure;

    @Override
    public void onNext(WatchResponse response) {
      if (stopped) {
        return;
      }
      List<WatchEvent> events = response.getEvents();
      synchronized (Mirror.this) {
        if (events.stream().anyMatch(event -> event.getKeyValue().getKey().equals(Keys.EPOCH))) {
          onCompleted();
        } else if (!stopped && !events.isEmpty()) {
          events.forEach(state::apply);
          feed.publish(state.snapshot(true));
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
        relist.release();
      }
    }

    void stop() {
      synchronized (Mirror.this) {
        stopped = true;
      }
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
