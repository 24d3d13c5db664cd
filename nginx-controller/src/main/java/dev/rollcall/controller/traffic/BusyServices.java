package dev.rollcall.controller.traffic;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds the services that get many requests. A service is busy for as long as a {@link Sampler} of
 * its requests alone would sample them, so a lull changes nothing.
 */
final class BusyServices {
  private static final int REQUESTS_A_SECOND = 500;

  /** Each change costs a reload. */
  private static final Duration CHANGE_INTERVAL = Duration.ofSeconds(30);

  private final Map<String, Sampler> samplers = new HashMap<>();
  private volatile Set<String> names = Set.of();
  private Instant changedAt = Instant.EPOCH;

  Set<String> names() {
    return names;
  }

  void note(String service, Line line, Instant now) {
    samplers.computeIfAbsent(service, first -> new Sampler(REQUESTS_A_SECOND, now)).note(line);
  }

  /** Returns whether the names have changed. */
  boolean adjust(Instant now) {
    samplers.values().forEach(sampler -> sampler.adjust(now));
    samplers.values().removeIf(Sampler::isIdle);
    Set<String> busy = Maps.filterValues(samplers, sampler -> sampler.weight() > 1).keySet();
    if (now.isBefore(changedAt.plus(CHANGE_INTERVAL)) || busy.equals(names)) {
      return false;
    }
    names = Set.copyOf(busy);
    changedAt = now;
    return true;
  }
}
