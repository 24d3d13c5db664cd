package dev.rollcall.core.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The catalog at one moment.
 *
 * @param revision moves with instances, deletes, maintenance and barriers, and not with the gateway
 *     report or the list of controllers
 * @param changes the changes to instances since the snapshot before
 * @param former the instances that are in the catalog but no longer in etcd, each with the last
 *     revision at which it was
 * @param gateways the last report on the gateways, which stays when its controller has gone
 */
public record Snapshot(
    Revision revision,
    Freshness freshness,
    Services services,
    List<Change> changes,
    Map<InstanceKey, Revision> former,
    Maintenances maintenance,
    GatewayReport gateways,
    Controllers controllers) {

  /** How far a snapshot can be trusted. */
  public enum Freshness {
    CURRENT,
    /** etcd cannot be reached; this is the last that was known. */
    DISCONNECTED,
    /** Former instances are kept until they have had time to return. */
    RECOVERING
  }

  public boolean isDisconnected() {
    return freshness == Freshness.DISCONNECTED;
  }

  public boolean isStale() {
    return freshness != Freshness.CURRENT;
  }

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
    long number =
        former.values().stream().mapToLong(Revision::number).min().orElse(revision.number());
    return new Revision(revision.epoch(), isStale() ? 0 : number);
  }
}
