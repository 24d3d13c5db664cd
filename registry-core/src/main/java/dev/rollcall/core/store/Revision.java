package dev.rollcall.core.store;

/** A point in the catalog's history. Numbers compare only within an epoch: etcd can be wiped. */
public record Revision(String epoch, long number) {
  public boolean hasReached(Revision other) {
    return epoch.equals(other.epoch) && number >= other.number;
  }

  @Override
  public String toString() {
    return epoch + "-" + number;
  }
}
