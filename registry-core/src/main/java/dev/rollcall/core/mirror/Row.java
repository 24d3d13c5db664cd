package dev.rollcall.core.mirror;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Txn;

/**
 * An instance as it is stored, with the revision that wrote it.
 *
 * @param onEtcdLease whether release 0.2.0 wrote it last, so that etcd ends it
 */
public record Row(Instance instance, long revision, boolean onEtcdLease) {
  static Row decode(KeyValue stored) {
    return new Row(
        Values.decodeInstance(Keys.asInstance(stored.key()), stored.value()),
        stored.revision(),
        stored.lease() != 0);
  }

  /** Whether it still has an etcd lease or a mark from release 0.2.0, which any write takes off. */
  public boolean needsMigration() {
    return onEtcdLease || instance.kept() != null;
  }

  public Txn.Condition unchanged() {
    return Txn.writtenAt(Keys.instance(instance.key()), revision);
  }
}
