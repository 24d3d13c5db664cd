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

  /** The revision at which the instance last became routable or ceased to be. */
  private @Nullable Revision lastSwitch;

  DrainProgress(InstanceKey key) {
    this.key = key;
  }

  synchronized DrainProgress after(Revision reached) {
    barrier = reached;
    return this;
  }

  synchronized DrainProgress see(Snapshot next) {
    if (snapshot != null) {
      // In one snapshot the instance may have registered and left again, and a gateway may be
      // routing to it.
      boolean cameAndWent =
          next.changes().stream().filter(change -> change.key().equals(key)).count() > 1;
      if (cameAndWent || snapshot.services().isRoutable(key) != next.services().isRoutable(key)) {
        lastSwitch = next.revision();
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

  /** The gateways that are behind. If none is, as with no controller, all count as pending. */
  synchronized List<String> pending() {
    GatewayReport report = snapshot == null ? GatewayReport.NONE : snapshot.gateways();
    List<String> behind = barrier == null ? List.of() : report.pending(target(barrier));
    return behind.isEmpty()
        ? report.gateways().stream().map(GatewayReport.Gateway::name).toList()
        : behind;
  }

  /** Why no change can be confirmed, if that is known. */
  synchronized @Nullable String problem() {
    return snapshot == null ? null : snapshot.obstacle().orElse(null);
  }

  private Revision target(Revision atLeast) {
    return lastSwitch == null || atLeast.hasReached(lastSwitch) ? atLeast : lastSwitch;
  }
}
