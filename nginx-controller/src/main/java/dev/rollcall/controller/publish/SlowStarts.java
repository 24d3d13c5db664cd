package dev.rollcall.controller.publish;

import static java.util.stream.Collectors.toMap;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.RouteTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Knows which instances have lately become routable in services that have a slow start. */
final class SlowStarts {
  /** Each step costs a reload. They are equally long. */
  private static final List<Integer> PERCENTS = List.of(10, 25, 50, 75);

  /** By service. Those that were routable when it was first seen here count as warm. */
  private Map<String, Map<InstanceKey, Instant>> routableSince = Map.of();

  /** Gives the percent of its weight for each instance that should not have all of it yet. */
  Map<InstanceKey, Integer> percents(Services services, RouteTable table, Instant now) {
    Map<String, Map<InstanceKey, Instant>> next = new HashMap<>();
    Map<InstanceKey, Integer> percents = new HashMap<>();
    for (var defaults : table.defaults().entrySet()) {
      Duration length = defaults.getValue().slowStart().orElse(Duration.ZERO);
      if (!length.isZero()) {
        Map<InstanceKey, Instant> since = follow(defaults.getKey(), services, now);
        next.put(defaults.getKey(), since);
        since.forEach(
            (key, began) ->
                percentAfter(Duration.between(began, now), length)
                    .ifPresent(percent -> percents.put(key, percent)));
      }
    }
    routableSince = next;
    return percents;
  }

  /** For a standby, which does not see instances arrive. */
  void forget() {
    routableSince = Map.of();
  }

  private static Optional<Integer> percentAfter(Duration elapsed, Duration length) {
    return PERCENTS.stream()
        .skip(elapsed.multipliedBy(PERCENTS.size()).dividedBy(length))
        .findFirst();
  }

  private Map<InstanceKey, Instant> follow(String name, Services services, Instant now) {
    Instant longAgo = now.minus(Duration.ofDays(1));
    Map<InstanceKey, Instant> known = routableSince.get(name);
    return services.named(name).stream()
        .flatMap(service -> service.behindGateway().stream())
        .map(Instance::key)
        .collect(toMap(key -> key, key -> known == null ? longAgo : known.getOrDefault(key, now)));
  }
}
