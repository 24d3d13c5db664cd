package dev.rollcall.core.catalog;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Every service that has an instance. Immutable; a service that a change leaves alone stays the
 * same object, so that readers can cache by identity.
 */
public final class Services {
  public static final Services NONE = new Services(TreePMap.empty(), 0);

  // Persistent, so that a change does not copy every service.
  private final PSortedMap<String, Service> byName;
  private final int instanceCount;

  private Services(PSortedMap<String, Service> byName, int instanceCount) {
    this.byName = byName;
    this.instanceCount = instanceCount;
  }

  public static Services of(Collection<Instance> instances) {
    return NONE.with(instances.stream().map(each -> new Change(each.key(), null, each)).toList());
  }

  /** The services, sorted by name. */
  public Collection<Service> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  public Optional<Service> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** With no instance if there is none of that name. */
  public Service namedOrEmpty(String name) {
    return named(name).orElseGet(() -> new Service(name, List.of()));
  }

  public Optional<Instance> instance(InstanceKey key) {
    return named(key.service()).flatMap(service -> service.instance(key.id()));
  }

  public boolean isRoutable(InstanceKey key) {
    return named(key.service())
        .flatMap(service -> service.instance(key.id()).map(service::exclusions))
        .filter(Set::isEmpty)
        .isPresent();
  }

  public Stream<Instance> instances() {
    return byName.values().stream().flatMap(service -> service.instances().stream());
  }

  public int instanceCount() {
    return instanceCount;
  }

  /** The names of the services that have come, changed or gone, sorted. */
  @SuppressWarnings("ReferenceEquality") // An unchanged service is the same object.
  public List<String> changedSince(Services older) {
    if (older == this) {
      return List.of();
    }
    // Both are sorted, so one pass over the two needs no search.
    Deque<Service> old = new ArrayDeque<>(older.byName.values());
    List<String> names = new ArrayList<>();
    for (Service service : byName.values()) {
      if (old.peek() == service) {
        old.remove();
        continue;
      }
      while (!old.isEmpty() && old.element().name().compareTo(service.name()) < 0) {
        names.add(old.remove().name());
      }
      boolean existed = !old.isEmpty() && old.element().name().equals(service.name());
      if (!existed || old.remove() != service) {
        names.add(service.name());
      }
    }
    old.forEach(gone -> names.add(gone.name()));
    return names;
  }

  public Services with(List<Change> changes) {
    if (changes.isEmpty()) {
      return this;
    }
    PSortedMap<String, Service> next = byName;
    int count = instanceCount;
    for (var group :
        changes.stream().collect(groupingBy(each -> each.key().service())).entrySet()) {
      String name = group.getKey();
      Service before = namedOrEmpty(name);
      Service after = before.with(group.getValue());
      count += after.size() - before.size();
      next = after.size() == 0 ? next.minus(name) : next.plus(name, after);
    }
    return new Services(next, count);
  }
}
