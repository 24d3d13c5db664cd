package dev.rollcall.core.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.hash.Hashing;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Snapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the departures that no write has told of, which is how an expiry enters the history. Every
 * replica gives one departure the same name, so that it is stored once.
 */
public final class Departures {
  /** A departure from the catalog, with the revision of the snapshot that showed it. */
  public record Seen(Change change, long revision, Instant time) {}

  private final Map<String, List<Entry>> bySubject;

  /** Takes a history that is at least as new as any snapshot it is asked about. */
  public Departures(Collection<Entry> history) {
    this.bySubject =
        history.stream()
            .filter(
                entry ->
                    !entry.event().is(Event.Kind.MAINTENANCE)
                        && !entry.event().is(Event.Kind.ROUTE))
            .collect(groupingBy(entry -> entry.event().subject()));
  }

  public Map<String, Event> untold(List<Seen> departures) {
    Map<String, Event> byName = new HashMap<>();
    for (Seen seen : departures) {
      Instance instance = requireNonNull(seen.change().before());
      Stamp stamp = new Stamp(seen.time(), null);
      Event event =
          seen.change().expired()
              ? InstanceEvents.expired(instance, stamp)
              : stamp.event(
                  Event.Kind.DEREGISTERED,
                  instance.key(),
                  "With no record of who did it, as by release 0.1.0 or in etcd itself");
      Optional<Entry> last =
          bySubject.getOrDefault(event.subject(), List.of()).stream()
              .filter(entry -> entry.revision() <= seen.revision())
              .max(Entry.OLDEST_FIRST);
      if (last.filter(Departures::isDeparture).isEmpty()) {
        byName.put(nameAfter(event.subject(), last), event);
      }
    }
    return byName;
  }

  /**
   * For instances that the history still has as present, and that a replica finds gone at its
   * start.
   */
  public Map<String, Event> vanished(Snapshot snapshot, Instant now) {
    Map<String, Event> byName = new HashMap<>();
    bySubject.forEach(
        (subject, entries) -> {
          Entry last = Collections.max(entries, Entry.OLDEST_FIRST);
          InstanceKey key = new InstanceKey(last.event().service(), last.event().id());
          if (!isDeparture(last)
              && last.revision() <= snapshot.revision().number()
              && snapshot.services().instance(key).isEmpty()) {
            byName.put(
                nameAfter(subject, Optional.of(last)),
                new Stamp(now, null)
                    .event(
                        Event.Kind.EXPIRED,
                        key,
                        "It left while no replica was running; the time is when one noticed"));
          }
        });
    return byName;
  }

  private static boolean isDeparture(Entry entry) {
    return entry.event().is(Event.Kind.EXPIRED) || entry.event().is(Event.Kind.DEREGISTERED);
  }

  private static String nameAfter(String subject, Optional<Entry> last) {
    return Hashing.farmHashFingerprint64()
        .hashString(subject + "\n" + last.map(Entry::name).orElse(""), UTF_8)
        .toString();
  }
}
