package dev.rollcall.api.drain;

import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows snapshots until every gateway that serves a target treats it the way the catalog does.
 */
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
        && snapshot.revision().hasReached(barrier)
        && unconfirmed().findAny().isEmpty();
  }

  synchronized boolean isDrained() {
    return isApplied() && target.isOut(requireNonNull(snapshot));
  }

  /** The gateways that are behind. If none of a pool is, as with no controller, all of it count. */
  synchronized List<String> pending() {
    return unconfirmed()
        .map(PoolReport::progress)
        .flatMap(
            report -> {
              List<String> behind = barrier == null ? List.of() : report.pending(awaited(barrier));
              return (behind.isEmpty() ? report.names() : behind).stream();
            })
        .toList();
  }

  /** Why no change can be confirmed, if that is known. */
  synchronized @Nullable String problem() {
    Snapshot last = snapshot;
    return last == null
        ? null
        : unconfirmed()
            .flatMap(pool -> last.pools().obstacleOf(pool).stream())
            .findFirst()
            .or(
                () ->
                    target.isExcluded(last)
                        ? target.twin(last).map(DrainProgress::explain)
                        : Optional.empty())
            .orElse(null);
  }

  private Stream<PoolReport> unconfirmed() {
    Snapshot last = snapshot;
    Revision awaited = barrier == null ? null : awaited(barrier);
    return last == null
        ? Stream.empty()
        : last.pools().all().stream()
            .filter(pool -> awaited == null || !pool.progress().confirmed().hasReached(awaited))
            .filter(pool -> target.concerns(pool.services(), last));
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
