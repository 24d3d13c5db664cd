package dev.rollcall.core.history;

import java.util.Collection;

/** The stored events, read from memory. They are as new as the catalog. */
public interface History {
  /** A live view, in no order. */
  Collection<Entry> entries();
}
