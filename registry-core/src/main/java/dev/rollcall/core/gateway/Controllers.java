package dev.rollcall.core.gateway;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The controllers that are running, and the installations of those that lead, by name. */
public record Controllers(Map<String, Role> roles, Map<String, String> installations) {
  public static final Controllers NONE = new Controllers(Map.of(), Map.of());

  /** Whether a controller leads its installation. */
  public enum Role {
    LEADER,
    STANDBY
  }

  public Controllers {
    roles = ImmutableSortedMap.copyOf(roles);
  }

  /** Sorted. */
  public Set<String> names() {
    return roles.keySet();
  }

  public Optional<String> leader() {
    return leaders().findFirst();
  }

  public boolean leads(String installation) {
    return ledInstallations().contains(installation);
  }

  Set<String> ledInstallations() {
    return leaders()
        .map(name -> installations.getOrDefault(name, PoolReport.UNNAMED))
        .collect(toSet());
  }

  private Stream<String> leaders() {
    return names().stream().filter(name -> roles.get(name) == Role.LEADER);
  }
}
