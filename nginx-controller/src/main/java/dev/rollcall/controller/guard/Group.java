package dev.rollcall.controller.guard;

import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import java.util.List;
import java.util.Locale;

/**
 * Instances that could be cut off together.
 *
 * @param kind the doubt that their silence raises
 * @param name the zone, or the service and its TTL
 */
record Group(Doubt kind, String name) {
  static final Group FLEET = new Group(Doubt.FLEET, "");

  /** An instance's groups, widest first. A declared instance has none. */
  static List<Group> of(Instance instance) {
    if (instance.owner().isPresent()) {
      return List.of();
    }
    String zone = instance.traits().zone();
    Group service =
        new Group(Doubt.SERVICE, instance.key().service() + "/" + instance.lifetime().ttlSeconds());
    return zone == null
        ? List.of(FLEET, service)
        : List.of(FLEET, new Group(Doubt.ZONE, zone.toLowerCase(Locale.ROOT)), service);
  }

  /** Whether the group has fallen silent, going by a sample of its instances. */
  boolean isSilent(List<Case> sample) {
    List<Case> silent = sample.stream().filter(Case::isSilent).toList();
    if (kind == Doubt.SERVICE) {
      return silent.size() >= 2 && silent.size() == sample.size();
    }
    return 2 * silent.size() > sample.size()
        && silent.stream().map(each -> each.instance().key().service()).distinct().count() >= 2;
  }
}
