package dev.rollcall.core.history;

import static java.util.Objects.requireNonNullElse;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts a change of maintenance into words: one event for the entry, and one for each instance. */
public final class MaintenanceEvents {
  private MaintenanceEvents() {}

  /** Either entry is null if there is none. */
  public static List<Event> between(
      @Nullable Maintenance before, @Nullable Maintenance after, Services services, Stamp stamp) {
    Maintenance entry = after == null ? before : after;
    if (entry == null || Objects.equals(before, after)) {
      return List.of();
    }
    String verb = before == null ? "Started " : after == null ? "Lifted " : "Changed ";
    List<Event> events = new ArrayList<>();
    for (Instance instance : services.instances().toList()) {
      if (covers(after, instance) != covers(before, instance)) {
        String detail =
            covers(after, instance) ? "Out of traffic for " + after : "No longer held by " + before;
        events.add(stamp.event(Event.Kind.MAINTENANCE, instance.key(), detail));
      }
    }

    events.add(
        stamp.event(
            Event.Kind.MAINTENANCE,
            requireNonNullElse(entry.selector().service(), ""),
            entry.name(),
            verb + entry));
    return events;
  }

  private static boolean covers(@Nullable Maintenance entry, Instance instance) {
    return entry != null && entry.selector().matches(instance);
  }
}
