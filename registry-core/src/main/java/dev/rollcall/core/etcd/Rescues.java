package dev.rollcall.core.etcd;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * When some guard last began to keep an instance for a cause that covers many. A guard cannot go
 * round a large fleet before its leases end, and its marks show every mirror that it is on its way.
 */
final class Rescues {
  /** Longer than a write that times out, and short enough for a guard that has gone. */
  private static final Duration PATIENCE = ofSeconds(5);

  private final Map<String, Instant> byZone = new HashMap<>();
  private Instant everywhere = Instant.MIN;

  /** Takes an instance that has just been marked as kept. */
  void note(Instance instance, Doubt cause, Instant now) {
    if (cause == Doubt.FLEET || cause == Doubt.REGISTRY) {
      everywhere = now;
    } else if (cause == Doubt.ZONE) {
      byZone.values().removeIf(at -> now.isAfter(at.plus(PATIENCE)));
      byZone.put(zoneOf(instance), now);
    }
  }

  /** Until when an expired instance should wait for its turn. */
  Instant worthWaitingUntil(Instance instance) {
    return Comparators.max(everywhere, byZone.getOrDefault(zoneOf(instance), Instant.MIN))
        .plus(PATIENCE);
  }

  private static String zoneOf(Instance instance) {
    return requireNonNullElse(instance.traits().zone(), "").toLowerCase(Locale.ROOT);
  }
}
