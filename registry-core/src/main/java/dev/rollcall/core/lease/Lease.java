package dev.rollcall.core.lease;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.mirror.Row;
import java.time.Duration;
import java.time.Instant;

/**
 * What this process knows of one instance's heartbeats. Times are by its own steady clock.
 *
 * @param hash its {@link Keys#hash}
 * @param placedAt when it took its address and port
 * @param renewedAt when it was last heard or registered; at first, when this process listed it
 * @param steadySince when the run of renewals began that no silence has broken
 * @param excusedAt the last moment at which a heartbeat of it may have been lost
 * @param provenAt a renewal from then on shows that it sends heartbeats
 * @param ttlSeconds the row's, at hand for the reaper's pass over all leases
 */
public record Lease(
    long hash,
    Row row,
    Instant placedAt,
    Instant renewedAt,
    Instant steadySince,
    Instant excusedAt,
    Instant provenAt,
    int ttlSeconds) {
  /** A heartbeat is due each half TTL. It may be this late, the wait for its post included. */
  private static final Duration GRACE = ofMillis(600);

  private Lease(
      long hash,
      Row row,
      Instant placedAt,
      Instant renewedAt,
      Instant steadySince,
      Instant excusedAt,
      Instant provenAt) {
    this(
        hash,
        row,
        placedAt,
        renewedAt,
        steadySince,
        excusedAt,
        provenAt,
        row.instance().lifetime().ttlSeconds());
  }

  static Lease begin(long hash, Row row, Instant placedAt, Instant now) {
    return new Lease(hash, row, placedAt, now, now, now, placedAt.plus(proofTime(row)));
  }

  public Instance instance() {
    return row.instance();
  }

  public Duration ttl() {
    return ofSeconds(ttlSeconds);
  }

  /** When its TTL runs out. */
  public Instant end() {
    return renewedAt.plus(ttl());
  }

  /** When its next heartbeat counts as missing. */
  public Instant silentFrom() {
    return renewedAt.plusMillis(ttl().toMillis() / 2).plus(GRACE);
  }

  /**
   * Whether it ends by the reaper. A declared instance ends with its owner, and etcd ends those of
   * release 0.2.0.
   */
  public boolean isReaped() {
    return instance().owner().isEmpty() && (!row.onEtcdLease() || instance().kept() != null);
  }

  public boolean isSilent(Instant now) {
    return now.isAfter(silentFrom()) && isReaped();
  }

  /** Whether heartbeats have carried it past its first TTL. */
  public boolean isProven() {
    return !renewedAt.isBefore(provenAt);
  }

  Lease renewed(Instant now) {
    return new Lease(
        hash,
        row,
        placedAt,
        now,
        now.isAfter(silentFrom()) ? now : steadySince,
        now,
        provenAt,
        ttlSeconds);
  }

  Lease excused(Instant now) {
    return new Lease(hash, row, placedAt, renewedAt, steadySince, now, provenAt);
  }

  /** For an instance that is found kept, and so has been silent for a TTL at least. */
  Lease foundKept(Kept kept) {
    Instant last = renewedAt.minus(ttl()).minus(GRACE);
    return new Lease(
        hash, row, placedAt, last, last, excusedAt, kept.cause().isOutage() ? provenAt : last);
  }

  /**
   * Takes a change to the record. A new TTL starts anew, and so does a lease that etcd kept until
   * now.
   */
  Lease rewritten(Row next, Instant now) {
    Instance was = instance();
    Instance is = next.instance();
    if (!is.registeredAt().equals(was.registeredAt()) || !is.endpoint().equals(was.endpoint())) {
      return begin(hash, next, now, now);
    }
    Instant proven = is.lifetime().equals(was.lifetime()) ? provenAt : now.plus(proofTime(next));
    Lease same = new Lease(hash, next, placedAt, renewedAt, steadySince, excusedAt, proven);
    return isReaped() && is.lifetime().equals(was.lifetime()) ? same : same.renewed(now);
  }

  private static Duration proofTime(Row row) {
    return Comparators.max(ofSeconds(1), row.instance().lifetime().ttl().dividedBy(4));
  }
}
