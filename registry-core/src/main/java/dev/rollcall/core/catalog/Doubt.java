package dev.rollcall.core.catalog;

/** A reason to think that an instance's silence is not its own fault. */
public enum Doubt {
  /** The registry could not be reached. */
  REGISTRY,
  /** etcd was down, stalled, wiped or restored, or elected a leader. */
  ETCD,
  /** More than half of all instances fell silent, across several services. */
  FLEET,
  /** More than half of its zone fell silent, across several services. */
  ZONE,
  /** All instances of its service that have its TTL fell silent. */
  SERVICE;

  /** Whether Rollcall itself failed, as against instances falling silent together. */
  public boolean isOutage() {
    return this == REGISTRY || this == ETCD;
  }
}
