package dev.rollcall.core.catalog;

/** Whether an instance wants traffic. Only {@link #UP} does. */
public enum Status {
  UP,
  STARTING,
  DOWN,
  OUT_OF_SERVICE,
  /** Only Eureka clients report this. */
  UNKNOWN
}
