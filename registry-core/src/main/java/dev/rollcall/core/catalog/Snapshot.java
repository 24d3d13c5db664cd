package dev.rollcall.core.catalog;

import dev.rollcall.core.gateway.Controllers;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Optional;

/**
 * The catalog at one moment.
 *
 * @param revision moves with instances, maintenance and barriers, and not with heartbeats, the
 *     gateway report or the list of controllers
 * @param isStale whether etcd is out of reach, so that this is the last that was known
 * @param changes the changes to instances since the snapshot before
 * @param gateways the last report on the gateways, which stays when its controller has gone
 */
public record Snapshot(
    Revision revision,
    boolean isStale,
    Services services,
    List<Change> changes,
    Maintenances maintenance,
    GatewayReport gateways,
    Controllers controllers) {
  /** Why changes cannot reach the gateways, if that is known. */
  public Optional<String> obstacle() {
    if (controllers.leader().isPresent()) {
      return Optional.ofNullable(gateways.problem());
    }
    return Optional.of(
        controllers.names().isEmpty()
            ? "No controller is running"
            : "No controller leads; a frozen one may hold the claim");
  }

  /** The newest revision of which this snapshot has every removal; 0 if it is stale. */
  public Revision confirmable() {
    return isStale ? new Revision(revision.epoch(), 0) : revision;
  }

  public boolean addsNothingTo(Snapshot before) {
    return changes.isEmpty()
        && revision.equals(before.revision)
        && isStale == before.isStale
        && gateways.equals(before.gateways)
        && controllers.equals(before.controllers);
  }
}
