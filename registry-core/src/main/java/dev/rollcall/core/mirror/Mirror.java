package dev.rollcall.core.mirror;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Follows the store: lists at one revision, watches from the next, and starts over on any break.
 */
public final class Mirror implements Catalog, Looping {
  private static final Logger log = LoggerFactory.getLogger(Mirror.class);
  private static final Duration CHECK_INTERVAL = ofSeconds(1);
  private static final Duration RETRY_DELAY = ofMillis(300);
  private static final int CHECKS_UNTIL_SILENT = 3;

  /** Old releases of etcd can drop a watch's events. */
  private static final Duration AUDIT_INTERVAL = ofMinutes(10);

  private final Store store;
  private final SteadyClock clock;
  private final MirrorState state;
  private final List<Follower> followers;
  private final Recovery recovery;
  private final Feed<Snapshot> snapshots = new Feed<>();
  private final Feed<Revision> positions = new Feed<>();
  private final Loop loop = new Loop("Mirroring etcd", () -> requireNonNull(round().block()));

  /** How far the watch has come. Unlike a snapshot's revision, this moves with every key. */
  private volatile Head position = Head.NONE;

  private volatile @Nullable Watching watching;
  private boolean outageLogged;

  /** One watch, from its listing to its end. */
  private static final class Watching {
    final Disposable.Swap subscription = Disposables.swap();
    volatile @Nullable Throwable failure;
    long positionAtLastCheck;
    int silentChecks;
    Instant auditAt;

    Watching(Instant auditAt) {
      this.auditAt = auditAt;
    }
  }

  /** The name is random. It names the epoch of a new store, and breaks ties between processes. */
  public Mirror(
      String name, Store store, SteadyClock clock, MirrorState state, List<Follower> followers) {
    this.store = store;
    this.clock = clock;
    this.state = state;
    this.followers = followers;
    this.recovery = new Recovery(name, store, clock, state);
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public boolean isLoaded() {
    return snapshots.latest().isPresent();
  }

  @Override
  public Snapshot snapshot() {
    return snapshots
        .latest()
        .orElseThrow(
            () -> StoreException.unavailable("The catalog has not been loaded from etcd yet"));
  }

  @Override
  public Flux<Snapshot> snapshots() {
    return snapshots.values();
  }

  @Override
  public Mono<Snapshot> refresh() {
    return store.inTime(head().flatMap(this::reach));
  }

  /** Asks the store for its newest revision. */
  public Mono<Revision> head() {
    return whileCurrent(Head.readRevision(store));
  }

  public MirrorState state() {
    return state;
  }

  /** Waits until the mirror and its followers have a revision of the present epoch. */
  public Mono<Snapshot> reach(long revision) {
    return reach(new Revision(position.epoch(), revision));
  }

  /**
   * The conditions that the store has not been wiped or restored behind this mirror. A write
   * without them could be acknowledged, and then be overwritten from memory.
   */
  public List<Txn.Condition> fence() {
    Head known = position;
    return List.of(
        Txn.writtenAt(Keys.EPOCH, known.epochWrittenAt()),
        Txn.versionAtLeast(Keys.PULSE, known.pulses()),
        Txn.writtenAt(Keys.RECOVERY, 0));
  }

  /** Runs an operation, or fails at once if the store is out of reach. */
  public <T> Mono<T> whileCurrent(Mono<T> operation) {
    return Mono.defer(
        () ->
            snapshot().isStale()
                ? Mono.error(StoreException.unavailable("etcd is unavailable"))
                : operation);
  }

  /** Checks the watch, or lists and watches anew. Gives the time until the next round. */
  public Mono<Duration> round() {
    return Mono.defer(
            () -> {
              Watching current = watching;
              return current == null ? connect() : check(current);
            })
        .onErrorResume(
            failure -> {
              disconnect(failure);
              // After the disconnect, so that a mirror that dies leaves its catalog marked stale.
              Loop.throwIfFatal(failure);
              return Mono.just(RETRY_DELAY);
            });
  }

  private Mono<Snapshot> reach(Revision revision) {
    return positions.first(each -> each.hasReached(revision)).map(reached -> snapshot());
  }

  private Mono<Duration> connect() {
    return Head.read(store)
        .filterWhen(head -> recovery.isComplete(position, head))
        .flatMap(this::follow)
        .defaultIfEmpty(RETRY_DELAY);
  }

  /**
   * A watch on a frozen member stays silent, so only a read shows that the store is still there.
   */
  private Mono<Duration> check(Watching current) {
    Throwable failure = current.failure;
    if (failure != null) {
      return Mono.error(failure);
    }
    if (clock.instant().isAfter(current.auditAt)) {
      current.auditAt = clock.instant().plus(AUDIT_INTERVAL);
      return audit().thenReturn(Duration.ZERO);
    }
    Revision known = position.revision();
    return Head.readRevision(store)
        .map(
            head -> {
              long now = position.revision().number();
              // Every process writes each second, so writes outside the watch cannot silence it.
              boolean silent = now < head.number() && now == current.positionAtLastCheck;
              current.silentChecks = silent ? current.silentChecks + 1 : 0;
              current.positionAtLastCheck = now;
              if (!head.hasReached(known)) {
                throw replaced();
              }
              if (current.silentChecks >= CHECKS_UNTIL_SILENT) {
                throw StoreException.unavailable("The watch is silent");
              }
              return CHECK_INTERVAL;
            });
  }

  /** Under the lock, so that the state is that of the position. */
  private synchronized Mono<Void> audit() {
    return new Audit(state.revisions())
        .compare(
            store
                .list(Keys.CATALOG, position.revision().number())
                .doOnNext(key -> loop.noteProgress()));
  }

  /** Lists the catalog, and the followers' keys. A listing that fails changes nothing. */
  private Mono<Duration> follow(Head head) {
    return Flux.concat(Mono.just(Keys.CATALOG), Flux.fromIterable(followers).map(Follower::prefix))
        .concatMap(
            prefix ->
                store
                    .list(prefix, head.revision().number())
                    .doOnNext(key -> loop.noteProgress())
                    .collectList())
        .collectList()
        .map(
            listings -> {
              Watching next = new Watching(clock.instant().plus(AUDIT_INTERVAL));
              load(next, head, listings);
              next.subscription.update(
                  store
                      .watch(Keys.ROOT, head.revision().number())
                      .subscribe(changes -> apply(next, changes), failure -> fail(next, failure)));
              log.info("Following {}: {} instances", store, state.rows().size());
              outageLogged = false;
              return CHECK_INTERVAL;
            });
  }

  private synchronized void load(Watching next, Head head, List<List<KeyValue>> listings) {
    state.load(listings.get(0), head.revision());
    for (int index = 0; index < followers.size(); index++) {
      followers.get(index).load(listings.get(index + 1), head.revision());
    }
    position = head;
    watching = next;
    publish(false);
  }

  private synchronized void apply(Watching from, List<KeyValue> changes) {
    if (!from.equals(watching) || from.failure != null || changes.isEmpty()) {
      return;
    }
    // Deleting Rollcall's keys is a wipe too, and a bid means that another process saw a restore.
    if (changes.stream()
        .anyMatch(
            change -> change.key().equals(Keys.EPOCH) || change.key().equals(Keys.RECOVERY))) {
      fail(from, replaced());
      return;
    }
    try {
      for (KeyValue change : changes) {
        state.apply(change);
        position = position.after(change);
      }
      followers.forEach(follower -> follower.apply(changes));
      publish(false);
    } catch (RuntimeException | Error e) {
      // The supervisor does not see the watch's thread, so the loop takes the failure.
      fail(from, e);
    }
  }

  private void fail(Watching failed, Throwable cause) {
    failed.failure = cause;
    if (failed.equals(watching)) {
      loop.wake();
    }
  }

  private synchronized void publish(boolean stale) {
    Snapshot next = state.take(stale);
    if (snapshots.latest().filter(next::addsNothingTo).isEmpty()) {
      snapshots.publish(next);
    }
    positions.publish(position.revision());
  }

  private void stopWatching() {
    Watching ended;
    synchronized (this) {
      ended = watching;
      watching = null;
    }
    if (ended != null) {
      ended.subscription.dispose();
    }
  }

  private void disconnect(Throwable cause) {
    stopWatching();
    if (isLoaded()) {
      publish(true);
    }
    if (!outageLogged) {
      log.warn("No contact with {}: {}", store, cause.getMessage());
      outageLogged = true;
    }
    store.reconnect();
  }

  private static StoreException replaced() {
    return StoreException.unavailable("Its data has been replaced");
  }
}
