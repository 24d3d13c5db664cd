package dev.rollcall.cli;

/** A command could not do its job. The message is for its user. */
final class Failure extends RuntimeException {
  private final int status;

  Failure(String message) {
    this(0, message);
  }

  Failure(int status, String message) {
    super(message);
    this.status = status;
  }

  /** The registry's HTTP status; 0 if it gave none. */
  int status() {
    return status;
  }
}
