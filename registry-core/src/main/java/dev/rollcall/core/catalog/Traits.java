package dev.rollcall.core.catalog;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What callers and routes choose instances by. */
public record Traits(
    int weight, @Nullable String zone, @Nullable String version, Map<String, String> metadata) {
  public static final Traits DEFAULT = new Traits(1, null, null, Map.of());

  public Traits {
    Limits.requireBetween("weight", weight, 0, Limits.MAX_WEIGHT);
    Limits.requireLabel("zone", zone);
    Limits.requireLabel("version", version);
    Limits.requireMetadata(metadata);
    metadata = ImmutableSortedMap.copyOf(metadata);
  }
}
