package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import io.etcd.jetcd.KeyValue;

/** An instance with the lease and revision of its key. */
record Row(Instance instance, long lease, long modRevision) {
  static Row decode(InstanceKey key, KeyValue stored) {
    return new Row(
        Values.decodeInstance(key, stored.getValue()), stored.getLease(), stored.getModRevision());
  }
}
