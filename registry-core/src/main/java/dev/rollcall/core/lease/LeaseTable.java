package dev.rollcall.core.lease;

import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Post;
import dev.rollcall.core.mirror.Follower;
import dev.rollcall.core.mirror.MirrorState;
import dev.rollcall.core.mirror.Row;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.time.SteadyClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Every instance's lease, worked out from the records and the replicas' posts. Each process keeps
 * one, so that any can become the reaper at any time.
 */
public final class LeaseTable implements Follower, Leases {
  /** A pause of this length in a replica's posts, or in the pulse, is an outage. */
  public static final Duration LONGEST_GAP = ofSeconds(3);

  /** Roughly what etcd stores for a post and its pulse, besides the hashes. */
  private static final int BYTES_FOR_A_POST = 300;

  /**
   * The table at one revision.
   *
   * @param postedAfter every replica has posted all that it had heard when this revision was
   *     written; the largest number if there is no replica
   */
  public record View(Revision revision, List<Lease> leases, long postedAfter, Outage outage) {}

  /**
   * A replica begins a post once its last one is stored, so the post covers the time up to that.
   */
  private record Replica(long lastPost, long postBefore, Instant seenAt, boolean leaving) {}

  private final MirrorState state;
  private final SteadyClock steady;
  private final Clock clock;
  private final Map<Long, Lease> leases = new ConcurrentHashMap<>();

  /** In milliseconds, and changed in place, so that a heartbeat leaves the collector no work. */
  private final Map<Long, AtomicLong> lastHeartbeats = new ConcurrentHashMap<>();

  private final Map<String, Replica> replicas = new HashMap<>();
  private Revision revision = new Revision("", 0);
  private boolean outOfReach;
  private long postedBytes;
  private Instant pulseAt = Instant.MIN;
  private Outage lastOutage = new Outage(KeepReason.REGISTRY, null);

  public LeaseTable(MirrorState state, SteadyClock steady, Clock clock) {
    this.state = state;
    this.steady = steady;
    this.clock = clock;
  }

  /** By the time of day. Empty until this process has learnt of one. */
  public Optional<Instant> lastHeartbeat(InstanceKey key) {
    return Optional.ofNullable(lastHeartbeats.get(Keys.hash(key)))
        .map(millis -> Instant.ofEpochMilli(millis.get()));
  }

  @Override
  public synchronized View view() {
    return viewOf(List.copyOf(leases.values()));
  }

  @Override
  public synchronized View recheck(List<Lease> earlier) {
    return viewOf(earlier.stream().filter(each -> each.equals(leases.get(each.hash()))).toList());
  }

  /** What the posts that this process has seen have added to etcd's history. */
  public synchronized long postedBytes() {
    return postedBytes;
  }

  /** Takes the start or the end of a time in which heartbeats cannot reach any replica. */
  public synchronized void noteRegistryInReach(boolean inReach) {
    outOfReach = !inReach;
    lastOutage = new Outage(KeepReason.REGISTRY, steady.instant());
  }

  /** Takes a heartbeat at this replica, and tells whether the reaper is sure to wait for it. */
  boolean noteHeartbeat(long hash) {
    Lease lease = leases.get(hash);
    if (lease == null) {
      return false;
    }
    noteTime(hash, clock.millis());
    return !lease.isReaped()
        || steady.instant().isBefore(lease.end())
        || state.kept().containsKey(hash);
  }

  @Override
  public String prefix() {
    return Keys.POSTS;
  }

  /** Posts were missed, so every instance may have been heard just now. */
  @Override
  public synchronized void load(List<KeyValue> posts, Revision listedAt) {
    Instant now = steady.instant();
    boolean first = pulseAt.equals(Instant.MIN);
    leases.values().removeIf(lease -> state.row(lease.instance().key()).isEmpty());
    lastHeartbeats.keySet().retainAll(leases.keySet());
    // Stored times come from other machines' clocks, so they count only for what went before.
    state
        .rows()
        .forEach(
            row ->
                follow(
                    row, first ? Comparators.min(row.instance().registeredAt(), now) : now, now));
    replicas.clear();
    posts.forEach(post -> replicas.put(post.key(), new Replica(post.revision(), 0, now, false)));
    revision = listedAt;
    pulseAt = now;
    excuse(first ? KeepReason.REGISTRY : KeepReason.ETCD, lease -> true, now);
  }

  @Override
  public synchronized void apply(List<KeyValue> changes) {
    Instant now = steady.instant();
    for (KeyValue change : changes) {
      if (change.key().startsWith(Keys.POSTS)) {
        postedBytes += change.value().size();
        applyPost(change, now);
      } else if (change.key().startsWith(Keys.INSTANCES)) {
        change.decode(each -> Keys.asInstance(each.key())).ifPresent(key -> applyRecord(key, now));
      } else if (change.key().equals(Keys.PULSE)) {
        if (isLate(pulseAt, now)) {
          excuse(KeepReason.ETCD, lease -> true, now);
        }
        pulseAt = now;
        postedBytes += BYTES_FOR_A_POST;
      }
    }
    revision = new Revision(revision.epoch(), changes.get(changes.size() - 1).revision());
  }

  private View viewOf(List<Lease> listed) {
    long postedAfter =
        replicas.values().stream().mapToLong(Replica::postBefore).min().orElse(Long.MAX_VALUE);
    return new View(revision, listed, postedAfter, outage(steady.instant()));
  }

  private void applyRecord(InstanceKey key, Instant now) {
    state
        .row(key)
        .ifPresentOrElse(
            row -> follow(row, now, now),
            () -> {
              leases.remove(Keys.hash(key));
              lastHeartbeats.remove(Keys.hash(key));
            });
  }

  private void follow(Row row, Instant placedAt, Instant now) {
    long hash = Keys.hash(row.instance().key());
    Lease old = leases.get(hash);
    Lease next = old == null ? Lease.begin(hash, row, placedAt, now) : old.rewritten(row, now);
    Kept kept = row.instance().kept();
    if (kept == null && !placedAt.equals(now)) {
      kept = state.kept().get(hash);
    }
    leases.put(
        hash,
        kept == null || (old != null && old.instance().kept() != null)
            ? next
            : next.foundKept(kept));
  }

  private void applyPost(KeyValue change, Instant now) {
    Replica before = replicas.get(change.key());
    if (change.isDeleted()) {
      replicas.remove(change.key());
      if (before != null && !before.leaving()) {
        // It took with it what it had not posted. It held back its answer to any that was late.
        excuse(KeepReason.REGISTRY, lease -> !isLate(lease.end(), before.seenAt()), now);
      }
      return;
    }
    if (replicas.isEmpty() || (before != null && isLate(before.seenAt(), now))) {
      lastOutage = new Outage(KeepReason.REGISTRY, now);
    }
    Post post = change.decode(each -> Post.decode(each.value())).orElse(new Post(false, List.of()));
    replicas.put(
        change.key(),
        new Replica(
            change.revision(),
            before == null ? 0 : before.lastPost(),
            now,
            post.last() || (before != null && before.leaving())));
    long timeOfDay = clock.millis();
    for (Long hash : post.heard()) {
      if (leases.computeIfPresent(hash, (same, lease) -> lease.renewed(now)) != null) {
        noteTime(hash, timeOfDay);
      }
    }
  }

  private void noteTime(Long hash, long millis) {
    lastHeartbeats.computeIfAbsent(hash, first -> new AtomicLong(millis)).set(millis);
  }

  /** Ends an outage in which heartbeats may have been lost. */
  private void excuse(KeepReason cause, Predicate<Lease> affected, Instant now) {
    leases.replaceAll((hash, lease) -> affected.test(lease) ? lease.excused(now) : lease);
    lastOutage = new Outage(cause, now);
  }

  private Outage outage(Instant now) {
    if (isLate(pulseAt, now)) {
      return new Outage(KeepReason.ETCD, null);
    }
    return outOfReach
            || replicas.isEmpty()
            || replicas.values().stream().anyMatch(each -> isLate(each.seenAt(), now))
        ? new Outage(KeepReason.REGISTRY, null)
        : lastOutage;
  }

  private static boolean isLate(Instant last, Instant now) {
    return now.isAfter(last.plus(LONGEST_GAP));
  }
}
