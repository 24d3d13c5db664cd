package dev.rollcall.core.history;

import com.google.common.base.Ascii;
import dev.rollcall.core.catalog.InstanceKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When something happened, and who did it. */
public record Stamp(Instant time, @Nullable String actor) {
  private static final int DETAIL_LENGTH = 1500;

  public Event event(Event.Kind kind, InstanceKey key, @Nullable String detail) {
    return event(kind, key.service(), key.id(), detail);
  }

  public Event event(Event.Kind kind, String service, String id, @Nullable String detail) {
    return new Event(
        time,
        kind.text(),
        service,
        id,
        actor,
        detail == null ? null : Ascii.truncate(detail, DETAIL_LENGTH, "..."));
  }
}
