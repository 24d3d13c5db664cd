package dev.rollcall.core.catalog;

import java.time.Instant;

/** The mark on an instance that stays in the catalog though its heartbeats are missing. */
public record Kept(Doubt cause, Instant since) {}
