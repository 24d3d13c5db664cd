package dev.rollcall.api.watch;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.rollcall.core.catalog.Services;
import java.util.List;

/** Finds the services that differ between two catalogs. Most watchers ask about the same two. */
final class Differences {
  private record Step(Services from, Services to) {}

  private final LoadingCache<Step, List<String>> recent =
      CacheBuilder.newBuilder()
          .maximumSize(16)
          .build(CacheLoader.from(step -> step.to().changedSince(step.from())));

  List<String> between(Services from, Services to) {
    return recent.getUnchecked(new Step(from, to));
  }
}
