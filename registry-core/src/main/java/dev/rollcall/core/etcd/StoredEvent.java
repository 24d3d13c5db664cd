package dev.rollcall.core.etcd;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.Event;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An event as etcd holds it. It is a storage format: see docs/storage.md. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record StoredEvent(
    long timeMillis,
    String kind,
    String service,
    String id,
    @Nullable String actor,
    @Nullable String detail) {
  /** Writes an event under a name that no other has. */
  static Op put(Event event) {
    return put(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()), event);
  }

  static Op put(String name, Event event) {
    StoredEvent stored =
        new StoredEvent(
            event.time().toEpochMilli(),
            event.kind(),
            event.service(),
            event.id(),
            event.actor(),
            event.detail());
    return Op.put(Keys.event(name), Values.json(stored), PutOption.DEFAULT);
  }

  static Entry decode(String name, KeyValue found) {
    StoredEvent stored = Values.JSON.readValue(found.getValue().getBytes(), StoredEvent.class);
    return new Entry(
        name,
        found.getModRevision(),
        found.getKey().size() + found.getValue().size(),
        new Event(
            Instant.ofEpochMilli(stored.timeMillis),
            // Thousands of events share these texts.
            stored.kind.intern(),
            stored.service.intern(),
            requireNonNull(stored.id),
            stored.actor == null ? null : stored.actor.intern(),
            stored.detail));
  }
}
