package dev.rollcall.controller.guard;

import dev.rollcall.core.catalog.Doubt;
import java.time.Instant;

/** Why an instance is in doubt, and until when if nothing changes. */
record Finding(Doubt cause, Instant until) {}
