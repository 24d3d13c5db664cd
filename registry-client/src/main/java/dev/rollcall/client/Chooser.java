package dev.rollcall.client;

import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Weighted random choice. */
final class Chooser {
  private Chooser() {}

  static Optional<Instance> choose(
      List<Instance> instances, @Nullable String preferredZone, RandomGenerator random) {
    List<Instance> near =
        instances.stream()
            .filter(
                each ->
                    each.zone().filter(zone -> zone.equalsIgnoreCase(preferredZone)).isPresent())
            .toList();
    List<Instance> candidates = near.isEmpty() ? instances : near;
    long total = candidates.stream().mapToLong(Instance::weight).sum();
    long ticket = total == 0 ? 0 : random.nextLong(total);
    for (Instance candidate : candidates) {
      ticket -= candidate.weight();
      if (ticket < 0) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }
}
