package dev.rollcall.core.catalog;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The mark on an instance that stays in the catalog though its heartbeats are missing.
 *
 * @param until when it leaves even if it still answers; null while an outage goes on
 */
public record Kept(KeepReason cause, Instant since, @Nullable Instant until) {}
