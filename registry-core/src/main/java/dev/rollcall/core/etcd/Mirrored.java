package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Snapshot;
import java.util.Map;
import java.util.Set;

/**
 * A snapshot of etcd alone, with what is known of the instances that left since the one before.
 *
 * @param expired those whose lease ended, each with the last revision at which it was stored
 * @param deleted those that a tombstone named, whether or not they were stored
 * @param missedEvents whether there may have been other deletes
 */
record Mirrored(
    Snapshot snapshot,
    Map<InstanceKey, Revision> expired,
    Set<InstanceKey> deleted,
    boolean missedEvents) {}
