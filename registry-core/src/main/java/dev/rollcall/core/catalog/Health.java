package dev.rollcall.core.catalog;

/** The controller's verdict on an instance's health check. */
public enum Health {
  UNCHECKED,
  PENDING,
  PASSING,
  FAILING
}
