package dev.rollcall.client;

import org.jspecify.annotations.Nullable;

/** The registry could not be reached, or refused a request. */
public final class RollcallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RollcallException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
