package dev.rollcall.core.catalog;

/** The controller's verdict on an instance's health check. */
public enum Health {
  UNCHECKED,
  PENDING,
  PASSING,
  FAILING,
  /** A later release stored a verdict that this one does not know. */
  UNKNOWN
}
