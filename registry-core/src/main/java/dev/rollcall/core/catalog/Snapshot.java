package dev.rollcall.core.catalog;

import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Map;

/**
 * The catalog at one moment.
 *
 * @param revision moves with instances, maintenance, canaries and barriers, and not with
 *     heartbeats, the pools or the list of controllers
 * @param isStale whether etcd is out of reach, so that this is the last that was known
 * @param changes the changes to instances since the snapshot before
 * @param canaries by service
 */
public record Snapshot(
    Revision revision,
    boolean isStale,
    Services services,
    List<Change> changes,
    Maintenances maintenance,
    Map<String, Canary> canaries,
    Pools pools) {
  /** The newest revision of which this snapshot has every removal; 0 if it is stale. */
  public Revision confirmable() {
    return isStale ? new Revision(revision.epoch(), 0) : revision;
  }

  public boolean addsNothingTo(Snapshot before) {
    return changes.isEmpty()
        && revision.equals(before.revision)
        && isStale == before.isStale
        && pools.equals(before.pools);
  }
}
