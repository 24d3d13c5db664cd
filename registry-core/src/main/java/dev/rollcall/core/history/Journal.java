package dev.rollcall.core.history;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Changes the history. A write to an instance needs none of this: it stores its own events. */
public interface Journal {
  Mono<Void> add(List<Event> events);

  /** Adds events that several replicas report. Of those with one name, the first stays. */
  Mono<Void> addOnce(Map<String, Event> byName);

  Mono<Void> remove(Collection<Entry> entries);
}
