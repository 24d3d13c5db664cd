package dev.rollcall.core.store;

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

  public static StoreException unavailable(String message) {
    return new StoreException(Kind.UNAVAILABLE, message, null);
  }

  public static boolean isFull(Throwable failure) {
    return failure instanceof StoreException store && store.kind == Kind.FULL;
  }

  public Kind kind() {
    return kind;
  }
}
