package dev.rollcall.core.etcd;

import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Marks the instances that maintenance entries cover. Starting or lifting an entry then reaches
 * every reader of the catalog as ordinary changes to those instances.
 */
final class MaintenanceMarks {
  private Maintenances applied = Maintenances.NONE;
  private Services shown = Services.NONE;

  /** Takes each snapshot in turn. */
  Snapshot addTo(Snapshot base) {
    Maintenances entries = base.maintenance();
    if (entries.all().isEmpty() && applied.all().isEmpty()) {
      shown = base.services();
      return base;
    }
    List<Change> changes = new ArrayList<>();
    for (Change change : base.changes()) {
      changes.add(
          new Change(
              change.key(),
              mark(applied, change.before()),
              mark(entries, change.after()),
              change.expired()));
    }
    shown = shown.with(changes);
    if (!entries.equals(applied)) {
      List<Change> remarked = remark(entries);
      shown = shown.with(remarked);
      changes.addAll(remarked);
      applied = entries;
    }
    return new Snapshot(
        base.revision(),
        base.freshness(),
        shown,
        List.copyOf(changes),
        base.former(),
        entries,
        base.gateways(),
        base.controllers());
  }

  private List<Change> remark(Maintenances entries) {
    List<Selector> touched =
        Sets.symmetricDifference(Set.copyOf(applied.all()), Set.copyOf(entries.all())).stream()
            .map(Maintenance::selector)
            .toList();
    return shown
        .instances()
        .filter(instance -> touched.stream().anyMatch(selector -> selector.matches(instance)))
        .map(instance -> new Change(instance.key(), instance, entries.mark(instance)))
        .filter(change -> !Objects.equals(change.before(), change.after()))
        .toList();
  }

  private static @Nullable Instance mark(Maintenances entries, @Nullable Instance instance) {
    return instance == null ? null : entries.mark(instance);
  }
}
