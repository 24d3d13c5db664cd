package dev.rollcall.core.catalog;

import java.time.Instant;

/** What the probe said that turned an instance's verdict bad, such as "status 503", and when. */
public record HealthFailure(String cause, Instant since) {}
