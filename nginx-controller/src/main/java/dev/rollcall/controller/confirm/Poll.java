package dev.rollcall.controller.confirm;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One call to a gateway's admin port.
 *
 * @param reading null if it gave no proper answer
 */
record Poll(@Nullable Reading reading, Instant began, Instant ended) {
  /** Stands in until the first call has ended. */
  static final Poll NONE = new Poll(null, Instant.MIN, Instant.MIN);
}
