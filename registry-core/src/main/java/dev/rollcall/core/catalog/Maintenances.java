package dev.rollcall.core.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import dev.rollcall.core.store.StoreException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** All maintenance entries, by name. */
public record Maintenances(Map<String, Maintenance> byName) {
  public static final Maintenances NONE = new Maintenances(Map.of());

  private static final int MAX_ENTRIES = 1000;
  private static final int MAX_FOR_A_SERVICE = 20;

  public Maintenances {
    byName = ImmutableSortedMap.copyOf(byName);
  }

  /** Sorted by name. */
  public Collection<Maintenance> all() {
    return byName.values();
  }

  public Optional<Maintenance> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** Gives the instance with the entries that cover it. */
  public Instance mark(Instance instance) {
    return instance.withMaintenance(
        all().stream().filter(entry -> entry.selector().matches(instance)).toList());
  }

  /** Throws a {@link StoreException} if storing the entry would pass a limit. */
  public void requireRoomFor(Maintenance entry) {
    List<Maintenance> others =
        all().stream().filter(each -> !each.name().equals(entry.name())).toList();
    String service = entry.selector().service();
    if (others.size() >= MAX_ENTRIES) {
      throw full("There are " + MAX_ENTRIES + " maintenance entries");
    }
    if (service != null
        && others.stream().filter(each -> service.equals(each.selector().service())).count()
            >= MAX_FOR_A_SERVICE) {
      throw full("There are " + MAX_FOR_A_SERVICE + " maintenance entries for " + service);
    }
  }

  /**
   * The services from which the entry would take the last routable instance, or the last one that
   * some route leads to.
   *
   * @param deadEnds counts a service's routes that lead to no instance
   */
  public List<String> emptiedBy(
      Maintenance entry, Services services, ToLongFunction<Service> deadEnds) {
    Map<String, Maintenance> next = new HashMap<>(byName);
    next.put(entry.name(), entry);
    Maintenances with = new Maintenances(next);
    return services.all().stream()
        .filter(service -> service.routable().stream().anyMatch(entry.selector()::matches))
        .filter(
            before -> {
              Service after =
                  new Service(before.name(), Lists.transform(before.instances(), with::mark));
              // An ejected instance would return, but is no reason to take out the last well one.
              return after.routable().stream().allMatch(each -> each.ejection() != null)
                  || deadEnds.applyAsLong(after) > deadEnds.applyAsLong(before);
            })
        .map(Service::name)
        .toList();
  }

  private static StoreException full(String state) {
    return new StoreException(
        StoreException.Kind.FULL, state + ", which is the limit. Lift one.", null);
  }
}
