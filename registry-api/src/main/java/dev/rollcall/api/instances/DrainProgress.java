package dev.rollcall.api.instances;

import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows snapshots until every gateway treats one instance the way the catalog does. */
final class DrainProgress {
  private final InstanceKey key;
  private @Nullable Snapshot snapshot;
  private @Nullable Revision barrier;

  /** When the instance last gained or lost traffic. Gateways must have passed that too. */
  private @Nullable Revision lastTurn;

  DrainProgress(InstanceKey key) {
    this.key = key;
  }

  synchronized DrainProgress after(Revision reached) {
    barrier = reached;
    return this;
  }

  synchronized DrainProgress see(Snapshot next) {
    if (snapshot != null) {
      // A snapshot can hold a return and a second departure, and a gateway may have seen the first.
      boolean cameAndWent =
          next.changes().stream().filter(change -> change.key().equals(key)).count() > 1;
      if (cameAndWent || snapshot.services().isRoutable(key) != next.services().isRoutable(key)) {
        lastTurn = next.revision();
      }
    }
    snapshot = next;
    return this;
  }

  synchronized boolean isApplied() {
    return snapshot != null
        && barrier != null
        && !snapshot.isStale()
        && snapshot.gateways().confirmed().hasReached(target(barrier));
  }

  synchronized boolean isDrained() {
    return isApplied() && !requireNonNull(snapshot).services().isRoutable(key);
  }

  /** The gateways that hold the wait up; all of them if the cause is not one in particular. */
  synchronized List<String> pending() {
    GatewayReport report = snapshot == null ? GatewayReport.NONE : snapshot.gateways();
    List<String> behind = barrier == null ? List.of() : report.pending(target(barrier));
    return behind.isEmpty()
        ? report.gateways().stream().map(GatewayReport.Gateway::name).toList()
        : behind;
  }

  private Revision target(Revision atLeast) {
    return lastTurn == null || atLeast.hasReached(lastTurn) ? atLeast : lastTurn;
  }
}
