package dev.rollcall.core.catalog;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The instances of one service, and which of them take traffic. Immutable. */
public final class Service {
  private final String name;
  private final ImmutableSortedMap<String, Instance> byId;
  private final boolean routableName;
  private final Scheme scheme;
  private final List<Instance> routable;

  public Service(String name, Collection<Instance> instances) {
    var sorted = ImmutableSortedMap.<String, Instance>naturalOrder();
    instances.forEach(instance -> sorted.put(instance.key().id(), instance));
    this.name = name;
    this.byId = sorted.buildOrThrow();
    this.routableName = ServiceNames.isRoutable(name);

    List<Instance> fit =
        byId.values().stream().filter(each -> ownExclusions(each).isEmpty()).toList();
    this.scheme = weight(fit, Scheme.HTTPS) > weight(fit, Scheme.HTTP) ? Scheme.HTTPS : Scheme.HTTP;
    this.routable = fit.stream().filter(each -> each.endpoint().scheme() == scheme).toList();
  }

  public String name() {
    return name;
  }

  /** All instances, sorted by id. */
  public List<Instance> instances() {
    return byId.values().asList();
  }

  public Optional<Instance> instance(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The instances that take traffic, sorted by id. */
  public List<Instance> routable() {
    return routable;
  }

  /** The scheme of all routable instances: an nginx upstream cannot mix two. */
  public Scheme scheme() {
    return scheme;
  }

  /** Why one of this service's instances takes no traffic; empty if it does. */
  public Set<Exclusion> exclusions(Instance instance) {
    Set<Exclusion> found = ownExclusions(instance);
    if (found.isEmpty() && instance.endpoint().scheme() != scheme) {
      found.add(Exclusion.SCHEME);
    }
    return found;
  }

  private Set<Exclusion> ownExclusions(Instance instance) {
    Set<Exclusion> found = EnumSet.noneOf(Exclusion.class);
    if (instance.hasUnknownValue()) {
      found.add(Exclusion.UNKNOWN_VALUE);
    } else if (instance.effectiveStatus() != Status.UP) {
      if (instance.registration().status() != Status.UP) {
        found.add(Exclusion.STATUS);
      }
      if (instance.override() != null && instance.override() != Status.UP) {
        found.add(Exclusion.OVERRIDE);
      }
    }
    if (instance.traits().weight() == 0) {
      found.add(Exclusion.WEIGHT);
    }
    if (instance.health() == Health.PENDING) {
      found.add(Exclusion.HEALTH_PENDING);
    }
    if (instance.health() == Health.FAILING) {
      found.add(Exclusion.HEALTH_FAILING);
    }
    if (!instance.endpoint().isUsable()) {
      found.add(instance.endpoint().address() == null ? Exclusion.ADDRESS : Exclusion.PORT);
    }
    if (!routableName) {
      found.add(Exclusion.NAME);
    }
    return found;
  }

  private static long weight(List<Instance> instances, Scheme scheme) {
    return instances.stream()
        .filter(instance -> instance.endpoint().scheme() == scheme)
        .mapToLong(instance -> instance.traits().weight())
        .sum();
  }
}
