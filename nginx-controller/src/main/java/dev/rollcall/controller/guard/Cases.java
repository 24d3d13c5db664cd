package dev.rollcall.controller.guard;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Snapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One case for each instance in the catalog. */
final class Cases {
  private final Map<InstanceKey, Case> byKey = new HashMap<>();
  private @Nullable Snapshot followed;

  Collection<Case> all() {
    return byKey.values();
  }

  void follow(Snapshot snapshot, Instant now) {
    Snapshot before = followed;
    followed = snapshot;
    if (before == null) {
      snapshot.services().instances().forEach(instance -> inherit(instance, snapshot, now));
      return;
    }
    for (String name : snapshot.services().changedSince(before.services())) {
      before.services().named(name).stream()
          .flatMap(service -> service.instances().stream())
          .map(Instance::key)
          .filter(key -> snapshot.services().instance(key).isEmpty())
          .forEach(byKey::remove);
      snapshot
          .services()
          .named(name)
          .ifPresent(service -> service.instances().forEach(each -> see(each, snapshot, now)));
    }
    Sets.symmetricDifference(snapshot.former().keySet(), before.former().keySet())
        .forEach(
            key -> snapshot.services().instance(key).ifPresent(each -> see(each, snapshot, now)));
  }

  /** Stored times come from other machines' clocks, so they count only for what went before. */
  private void inherit(Instance instance, Snapshot snapshot, Instant now) {
    Case inherited = new Case(instance, Comparators.min(instance.registeredAt(), now));
    Kept mark = instance.kept();
    Instant markedAt =
        mark == null || mark.cause().isOutage() ? now : Comparators.min(mark.since(), now);
    inherited.see(instance, snapshot.former().containsKey(instance.key()), markedAt, now);
    byKey.put(instance.key(), inherited);
  }

  private void see(Instance instance, Snapshot snapshot, Instant now) {
    byKey
        .compute(
            instance.key(),
            (key, known) ->
                known != null && isSame(known.instance(), instance)
                    ? known
                    : new Case(instance, now))
        .see(instance, snapshot.former().containsKey(instance.key()), now, now);
  }

  private static boolean isSame(Instance one, Instance other) {
    return one.registeredAt().equals(other.registeredAt())
        && one.endpoint().equals(other.endpoint());
  }
}
