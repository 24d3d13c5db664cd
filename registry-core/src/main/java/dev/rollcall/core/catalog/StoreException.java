package dev.rollcall.core.catalog;

import org.jspecify.annotations.Nullable;

/** The store could not do what was asked. A write may or may not have happened. */
public final class StoreException extends RuntimeException {
  /** What went wrong. */
  public enum Kind {
    UNAVAILABLE,
    FULL
  }

  private final Kind kind;

  public StoreException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
