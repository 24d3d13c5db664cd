package dev.rollcall.core.catalog;

/** Whether an instance wants traffic. Only {@link #UP} does. */
public enum Status {
  UP,
  STARTING,
  DOWN,
  OUT_OF_SERVICE,
  /**
   * A Eureka client reports this, or a later release stored a status that this one does not know.
   */
  UNKNOWN
}
