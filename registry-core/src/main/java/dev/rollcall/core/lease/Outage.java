package dev.rollcall.core.lease;

import dev.rollcall.core.catalog.KeepReason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest time in which Rollcall could not hear heartbeats.
 *
 * @param end null while it goes on
 */
public record Outage(KeepReason cause, @Nullable Instant end) {}
