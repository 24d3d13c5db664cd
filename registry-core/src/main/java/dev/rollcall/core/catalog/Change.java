package dev.rollcall.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * One instance's arrival ({@code before} is null), change or departure ({@code after} is null).
 *
 * @param expired whether it left for want of heartbeats, and not by a delete
 */
public record Change(
    InstanceKey key, @Nullable Instance before, @Nullable Instance after, boolean expired) {
  public Change(InstanceKey key, @Nullable Instance before, @Nullable Instance after) {
    this(key, before, after, false);
  }

  public static Change expiry(Instance instance) {
    return new Change(instance.key(), instance, null, true);
  }
}
