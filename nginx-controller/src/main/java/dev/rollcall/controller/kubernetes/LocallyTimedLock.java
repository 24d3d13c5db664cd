package dev.rollcall.controller.kubernetes;

import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Dates each renewal of a Lease by when this process first saw it. fabric8's elector compares the
 * holder's clock with its own, so one that is ahead would take a live Lease.
 */
final class LocallyTimedLock implements Lock {

  private final Lock lease;
  private final SteadyClock clock;
  private @Nullable LeaderElectionRecord seen;
  private Instant seenAt = Instant.MIN;

  LocallyTimedLock(Lock lease, SteadyClock clock) {
    this.lease = lease;
    this.clock = clock;
  }

  @Override
  public synchronized @Nullable LeaderElectionRecord get(KubernetesClient client) {
    LeaderElectionRecord found = lease.get(client);
    if (found == null) {
      return null;
    }
    if (!found.equals(seen)) {
      seen = found;
      seenAt = clock.instant();
    }
    return new LeaderElectionRecord(
        found.getHolderIdentity(),
        found.getLeaseDuration(),
        found.getAcquireTime(),
        ZonedDateTime.now(ZoneOffset.UTC).minus(Duration.between(seenAt, clock.instant())),
        found.getLeaderTransitions());
  }

  @Override
  public void create(KubernetesClient client, LeaderElectionRecord first) {
    lease.create(client, first);
  }

  @Override
  public void update(KubernetesClient client, LeaderElectionRecord next) {
    lease.update(client, next);
  }

  @Override
  public String identity() {
    return lease.identity();
  }

  @Override
  public String describe() {
    return lease.describe();
  }
}
