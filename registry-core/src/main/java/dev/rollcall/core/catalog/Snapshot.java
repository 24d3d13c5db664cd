package dev.rollcall.core.catalog;

import java.util.List;
import java.util.Set;

/**
 * The catalog at one moment.
 *
 * @param revision moves with instances and barriers, and not with the gateway report or the list of
 *     controllers
 * @param changes the changes to instances since the snapshot before
 * @param gateways the last report on the gateways, which stays when its controller has gone
 * @param controllers the names of the controllers that are running
 */
public record Snapshot(
    Revision revision,
    Freshness freshness,
    Services services,
    List<Change> changes,
    GatewayReport gateways,
    Set<String> controllers) {

  /** How far a snapshot can be trusted. */
  public enum Freshness {
    CURRENT,
    /** etcd cannot be reached; this is the last that was known. */
    DISCONNECTED,
    /** etcd was wiped or restored; former instances are kept until they have had time to return. */
    RECOVERING
  }

  public boolean isDisconnected() {
    return freshness == Freshness.DISCONNECTED;
  }

  public boolean isStale() {
    return freshness != Freshness.CURRENT;
  }
}
