package dev.rollcall.core.catalog;

/** The controller's verdict on an instance's health check. */
public enum Health {
  UNCHECKED,
  PENDING,
  PASSING,
  /** Probes of all the service's passing instances time out, so the controller may be cut off. */
  TIMING_OUT,
  FAILING,
  /** A later release stored a verdict that this one does not know. */
  UNKNOWN
}
