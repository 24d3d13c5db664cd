package dev.rollcall.core.format;

import static com.google.common.base.Strings.emptyToNull;
import static com.google.common.base.Strings.nullToEmpty;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Txn;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An event as etcd holds it. It is a storage format: see docs/storage.md. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoredEvent(
    long timeMillis,
    String kind,
    String service,
    @Nullable String id,
    @Nullable String actor,
    @Nullable String detail) {
  /** Writes an event under a name that no other has. */
  public static Txn.Operation put(Event event) {
    StoredEvent stored =
        new StoredEvent(
            event.time().toEpochMilli(),
            event.kind(),
            event.service(),
            // Release 0.2.0 skips an event with no id. An empty id stops its record of expiries.
            emptyToNull(event.id()),
            event.actor(),
            event.detail());
    return Txn.put(
        Keys.HISTORY + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()),
        Values.json(stored));
  }

  public static Entry decode(KeyValue found) {
    StoredEvent stored = Values.read(found.value(), StoredEvent.class);
    return new Entry(
        found.key().substring(Keys.HISTORY.length()),
        found.revision(),
        found.key().length() + found.value().size(),
        new Event(
            Instant.ofEpochMilli(stored.timeMillis),
            // Thousands of events share these texts.
            stored.kind.intern(),
            stored.service.intern(),
            nullToEmpty(stored.id),
            stored.actor == null ? null : stored.actor.intern(),
            stored.detail));
  }
}
