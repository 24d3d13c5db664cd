package dev.rollcall.api.drain;

import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Snapshot;
import java.util.Optional;

/** What a drain takes out of traffic. */
public sealed interface Target {
  /** For a wait that is only for the changes made so far. */
  record Nothing() implements Target {
    @Override
    public boolean isOut(Snapshot snapshot) {
      return false;
    }
  }

  boolean isOut(Snapshot snapshot);

  /** Whether gateways may treat it otherwise than before, because of the step to a snapshot. */
  default boolean switches(Snapshot before, Snapshot next) {
    return isOut(before) != isOut(next);
  }

  /** Why the gateways' last report says nothing about it, if so. */
  default Optional<String> objectionTo(GatewayReport report) {
    return Optional.empty();
  }

  /** One instance. */
  record OneInstance(InstanceKey key) implements Target {
    @Override
    public boolean isOut(Snapshot snapshot) {
      return !snapshot.services().isRoutable(key);
    }

    @Override
    public boolean switches(Snapshot before, Snapshot next) {
      // In one snapshot the instance may have registered and left again, and a gateway may be
      // routing to it.
      boolean cameAndWent =
          next.changes().stream().filter(change -> change.key().equals(key)).count() > 1;
      return cameAndWent || isOut(before) != isOut(next);
    }
  }

  /** All that a selector covers, for as long as some maintenance entry has that selector. */
  record Covered(Selector selector) implements Target {
    @Override
    public boolean isOut(Snapshot snapshot) {
      return snapshot.maintenance().all().stream()
          .anyMatch(entry -> entry.selector().equals(selector));
    }

    @Override
    public Optional<String> objectionTo(GatewayReport report) {
      return report.ignoresMaintenance()
          ? Optional.of(
              "A controller of release 0.1.0 leads, and it ignores maintenance; finish the upgrade")
          : Optional.empty();
    }
  }
}
