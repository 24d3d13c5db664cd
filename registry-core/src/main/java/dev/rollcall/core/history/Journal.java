package dev.rollcall.core.history;

import java.util.Collection;
import java.util.List;
import reactor.core.publisher.Mono;

/** Changes the history. A write to an instance needs none of this: it stores its own events. */
public interface Journal {
  Mono<Void> add(List<Event> events);

  Mono<Void> remove(Collection<Entry> entries);
}
