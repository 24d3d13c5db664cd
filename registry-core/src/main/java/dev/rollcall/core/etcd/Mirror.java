package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.StoreException;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.time.SteadyClock;
import io.etcd.jetcd.watch.WatchEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Follows etcd: lists at one revision, watches from the next, and starts over on any doubt. */
final class Mirror implements Catalog {
  private static final Logger log = LoggerFactory.getLogger(Mirror.class);
  private static final Duration PROBE_INTERVAL = ofSeconds(1);
  private static final Duration RETRY_DELAY = ofMillis(300);
  private static final Duration HOLD_INTERVAL = ofMillis(50);
  private static final Duration RELIST_INTERVAL = ofMinutes(10);

  private final Etcd etcd;
  private final SteadyClock clock;
  private final Contact contact;
  private final MirrorState state = new MirrorState();
  private final FormerInstances former;
  private final MaintenanceMarks marks = new MaintenanceMarks();
  private final Feed feed = new Feed();
  private final Queue<MonoSink<Snapshot>> refreshes = new ConcurrentLinkedQueue<>();

  private final Loop loop = new Loop("Mirroring etcd", this::round);
  private final Loop holdLoop = new Loop("Ending holds", this::endHolds);
  private @Nullable Follower follower;
  private Instant relistAt = Instant.MIN;
  private boolean outageLogged;

  Mirror(Etcd etcd, SteadyClock clock, HoldSettings settings) {
    this.etcd = etcd;
    this.clock = clock;
    this.contact = new Contact(clock);
    this.former = new FormerInstances(clock, contact, settings.capOnFormer());
  }

  List<Loop> loops() {
    return List.of(loop, holdLoop);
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
  public Optional<Instant> lastOutage() {
    return contact.lastOutage();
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

  synchronized List<Row> withoutWitness() {
    return state.withoutWitness();
  }

  boolean isFormer(InstanceKey key) {
    return feed.latest().filter(snapshot -> snapshot.former().containsKey(key)).isPresent();
  }

  /** Gives a former instance another TTL in this process's catalog. */
  synchronized void prolong(InstanceKey key, Doubt cause) {
    former.prolong(key, cause).map(marks::addTo).ifPresent(feed::publish);
  }

  /** Gives the first snapshot that agrees that etcd has no key for an instance. */
  Mono<Snapshot> without(InstanceKey key) {
    Predicate<Snapshot> agrees =
        snapshot ->
            snapshot.former().containsKey(key) || snapshot.services().instance(key).isEmpty();
    Snapshot latest = snapshot();
    return agrees.test(latest) ? Mono.just(latest) : feed.first(agrees);
  }

  /** Gives the first snapshot that shows a write which moves a snapshot's revision. */
  Mono<Snapshot> showing(long revision) {
    return feed.first(
        snapshot -> snapshot.revision().number() >= revision && !snapshot.isDisconnected());
  }

  /** Checks the watch, and lists and watches anew if there is none or it is in any doubt. */
  private Duration round() throws InterruptedException {
    try {
      Follower current = follower;
      if (current == null || !refreshes.isEmpty() || !isSound(current)) {
        stopFollowing();
        if (current != null) {
          current.throwIfFailed();
        }
        follower = new Follower(etcd, Keys.PREFIX, list().number(), this::apply, loop::wake);
        relistAt = clock.instant().plus(RELIST_INTERVAL);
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

  private Revision list() {
    List<MonoSink<Snapshot>> waiting = List.copyOf(refreshes);
    Listing listing = openListing();
    noteProgress(listing);
    MirrorState.Listed listed =
        state.read(
            listing.revision(), listing.keys(Keys.PREFIX).peek(key -> noteProgress(listing)));
    new Replay(etcd, state, listed).run(isLoaded() && !snapshot().former().isEmpty());
    synchronized (this) {
      state.load(listed);
    }
    if (outageLogged || !isLoaded()) {
      log.info("Following etcd at {}: {} instances", etcd.member().url(), state.instanceCount());
      outageLogged = false;
    }
    Snapshot snapshot = publish(true);
    refreshes.removeAll(waiting);
    waiting.forEach(answer -> answer.success(snapshot));
    return listing.revision();
  }

  /** Maintenance goes into a new epoch before it is listed, so that no snapshot lacks it. */
  private Listing openListing() {
    Listing listing = Listing.open(etcd, state.position());
    String epoch = listing.revision().epoch();
    if (epoch.equals(state.position().epoch()) || state.maintenance().all().isEmpty()) {
      return listing;
    }
    EtcdMaintenance.carryOver(etcd, state.maintenance(), epoch).block();
    return Listing.open(etcd, state.position());
  }

  /** A long listing is neither a stuck loop nor an outage of etcd. */
  private void noteProgress(Listing listing) {
    loop.noteProgress();
    contact.noteAnswer(listing.revision().epoch(), etcd.term());
  }

  /** A watch on a frozen member stays silent, so only a read shows that etcd is still there. */
  private boolean isSound(Follower current) {
    if (current.hasEnded() || clock.instant().isAfter(relistAt)) {
      return false;
    }
    Revision known;
    synchronized (this) {
      known = state.position();
    }
    Revision head = requireNonNull(Listing.head(etcd).block());
    contact.noteAnswer(head.epoch(), etcd.term());
    current.checkAgainst(head);
    return head.hasReached(known);
  }

  private synchronized void apply(List<WatchEvent> events) {
    events.forEach(state::apply);
    publish(true);
  }

  private synchronized Duration endHolds() {
    former.endOverdue().map(marks::addTo).ifPresent(feed::publish);
    return feed.latest().filter(snapshot -> !snapshot.former().isEmpty()).isPresent()
        ? HOLD_INTERVAL
        : PROBE_INTERVAL;
  }

  private synchronized Snapshot publish(boolean connected) {
    Snapshot snapshot = marks.addTo(former.addTo(state.take(connected)));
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
}
