package dev.rollcall.core.catalog;

/** A reason to think that an instance's silence is not its own fault. */
public enum KeepReason {
  /** A replica was lost, or the registry could not be reached. */
  REGISTRY("the registry was out of reach"),
  /** etcd was down, stalled, full, wiped or restored. */
  ETCD("etcd had an outage"),
  /** More than half of all instances fell silent, across several services. */
  FLEET("most of the fleet fell silent"),
  /** More than half of its zone fell silent, across several services. */
  ZONE("most of its zone fell silent"),
  /** All instances of its service that have its TTL fell silent. */
  SERVICE("its whole service fell silent");

  private final String explanation;

  KeepReason(String explanation) {
    this.explanation = explanation;
  }

  /** A clause that can follow "because". */
  public String explanation() {
    return explanation;
  }

  /** Whether Rollcall itself failed, as against instances falling silent together. */
  public boolean isOutage() {
    return this == REGISTRY || this == ETCD;
  }
}
