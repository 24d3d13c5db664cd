package dev.rollcall.api.drain;

import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows snapshots until every gateway treats a target the way the catalog does. */
final class DrainProgress {
  private final Target target;
  private @Nullable Snapshot snapshot;
  private @Nullable Revision barrier;

  /** The revision at which the target last went out of traffic or came back. */
  private @Nullable Revision lastSwitch;

  DrainProgress(Target target) {
    this.target = target;
  }

  synchronized DrainProgress after(Revision reached) {
    barrier = reached;
    return this;
  }

  synchronized DrainProgress see(Snapshot next) {
    if (snapshot != null && target.switches(snapshot, next)) {
      lastSwitch = next.revision();
    }
    snapshot = next;
    return this;
  }

  synchronized boolean isApplied() {
    return snapshot != null
        && barrier != null
        && !snapshot.isStale()
        && snapshot.gateways().confirmed().hasReached(awaited(barrier));
  }

  synchronized boolean isDrained() {
    return isApplied() && target.isOut(requireNonNull(snapshot));
  }

  /** The gateways that are behind. If none is, as with no controller, all count as pending. */
  synchronized List<String> pending() {
    GatewayReport report = snapshot == null ? GatewayReport.NONE : snapshot.gateways();
    List<String> behind = barrier == null ? List.of() : report.pending(awaited(barrier));
    return behind.isEmpty()
        ? report.gateways().stream().map(GatewayReport.Gateway::name).toList()
        : behind;
  }

  /** Why no change can be confirmed, if that is known. */
  synchronized @Nullable String problem() {
    Snapshot last = snapshot;
    return last == null
        ? null
        : last.obstacle()
            .or(
                () ->
                    target.isExcluded(last)
                        ? target.twin(last).map(DrainProgress::explain)
                        : Optional.empty())
            .orElse(null);
  }

  private static String explain(Instance twin) {
    return twin.key()
        + " is routable at the same address, "
        + twin.endpoint().authority()
        + ". Drain it too, or wait until it has left";
  }

  private Revision awaited(Revision atLeast) {
    return lastSwitch == null || atLeast.hasReached(lastSwitch) ? atLeast : lastSwitch;
  }
}
