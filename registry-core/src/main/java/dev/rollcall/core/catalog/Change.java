package dev.rollcall.core.catalog;

import org.jspecify.annotations.Nullable;

/** One instance's arrival ({@code before} is null), change or departure ({@code after} is null). */
public record Change(InstanceKey key, @Nullable Instance before, @Nullable Instance after) {}
