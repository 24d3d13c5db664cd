package dev.rollcall.core.history;

import java.util.Collection;
import reactor.core.publisher.Mono;

/** The stored events, read from memory. */
public interface History {
  /**
   * A live view, in no order.
   *
   * @throws StoreException before they have been loaded
   */
  Collection<Entry> entries();

  /** Completes once the entries have every change that the store had at the call. */
  Mono<Void> catchUp();
}
