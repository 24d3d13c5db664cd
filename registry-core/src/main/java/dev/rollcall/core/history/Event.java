package dev.rollcall.core.history;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of the history.
 *
 * @param kind a text, because a later release may store one that {@link Kind} lacks
 * @param service empty for a maintenance entry; empty for a whole service that names none
 * @param id of an instance, or the name of a route, a maintenance entry or a peer; empty for a
 *     whole service
 * @param actor a token's scope or a ServiceAccount
 */
public record Event(
    Instant time,
    String kind,
    String service,
    String id,
    @Nullable String actor,
    @Nullable String detail) {
  /** The kinds that this release writes. */
  public enum Kind {
    REGISTERED,
    DEREGISTERED,
    EXPIRED,
    CHANGED,
    OVERRIDDEN,
    RESTORED,
    HEALTH,
    EJECTED,
    RETURNED,
    KEPT,
    MAINTENANCE,
    CANARY,
    PEER,
    ROUTE;

    String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public boolean is(Kind wanted) {
    return wanted.name().equalsIgnoreCase(kind);
  }

  /** What it is about. No service's name has a line break. */
  String subject() {
    return service + "\n" + id;
  }
}
