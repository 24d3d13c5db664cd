package dev.rollcall.api.drain;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.text.NamePatterns;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a drain takes out of traffic. */
public sealed interface Target {
  /** Whether the catalog says to send it nothing. */
  boolean isExcluded(Snapshot snapshot);

  /** Its instances, also any that has left. */
  Stream<Instance> instances(Snapshot snapshot);

  /** Whether its drain waits for a pool that serves these services. */
  boolean concerns(NamePatterns services, Snapshot snapshot);

  /** Whether no request is routed to its processes, under any id. */
  default boolean isOut(Snapshot snapshot) {
    return isExcluded(snapshot) && twin(snapshot).isEmpty();
  }

  /** A routable instance that has the service, address and port of one of its own. */
  default Optional<Instance> twin(Snapshot snapshot) {
    Map<String, Set<String>> addresses =
        instances(snapshot)
            .filter(each -> each.endpoint().isUsable())
            .collect(
                groupingBy(
                    each -> each.key().service(),
                    Collectors.mapping(each -> each.endpoint().authority(), toSet())));
    return addresses.entrySet().stream()
        .flatMap(
            service ->
                snapshot.services().named(service.getKey()).stream()
                    .flatMap(found -> found.routable().stream())
                    .filter(each -> service.getValue().contains(each.endpoint().authority())))
        .findFirst();
  }

  /** Whether gateways may treat it otherwise than before, because of the step to a snapshot. */
  default boolean switches(Snapshot before, Snapshot next) {
    return !next.revision().equals(before.revision()) && isOut(before) != isOut(next);
  }

  /** For a wait that is only for the changes made so far. */
  record Nothing() implements Target {
    @Override
    public boolean isExcluded(Snapshot snapshot) {
      return false;
    }

    @Override
    public Stream<Instance> instances(Snapshot snapshot) {
      return Stream.empty();
    }

    @Override
    public boolean concerns(NamePatterns services, Snapshot snapshot) {
      return true;
    }
  }

  /**
   * One instance.
   *
   * @param last as it was when it was last listed, if that is known
   */
  record OneInstance(InstanceKey key, Optional<Instance> last) implements Target {
    @Override
    public boolean isExcluded(Snapshot snapshot) {
      return !snapshot.services().isRoutable(key);
    }

    @Override
    public Stream<Instance> instances(Snapshot snapshot) {
      return snapshot.services().instance(key).or(() -> last).stream();
    }

    @Override
    public boolean concerns(NamePatterns services, Snapshot snapshot) {
      return services.matches(key.service());
    }

    @Override
    public boolean switches(Snapshot before, Snapshot next) {
      // In one snapshot the instance may have registered and left again, and a gateway may be
      // routing to it.
      boolean cameAndWent =
          next.changes().stream().filter(change -> change.key().equals(key)).count() > 1;
      return cameAndWent || Target.super.switches(before, next);
    }
  }

  /**
   * All that a selector covers, for as long as some maintenance entry has that selector.
   *
   * @param departed instances that have lately left, which a gateway that lags still has
   */
  record Covered(Selector selector, Collection<Instance> departed) implements Target {
    @Override
    public boolean isExcluded(Snapshot snapshot) {
      return snapshot.maintenance().all().stream()
          .anyMatch(entry -> entry.selector().equals(selector));
    }

    @Override
    public Stream<Instance> instances(Snapshot snapshot) {
      return snapshot
          .services()
          .instances()
          .filter(each -> !each.maintenance().isEmpty() && selector.matches(each));
    }

    @Override
    public boolean concerns(NamePatterns services, Snapshot snapshot) {
      String only = selector.service();
      return only != null
          ? services.matches(only)
          : services.equals(NamePatterns.ALL)
              || Stream.concat(instances(snapshot), departed.stream().filter(selector::matches))
                  .anyMatch(each -> services.matches(each.key().service()));
    }
  }
}
