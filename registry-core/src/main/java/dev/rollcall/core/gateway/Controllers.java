package dev.rollcall.core.gateway;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The controllers that are running, by name. */
public record Controllers(Map<String, Role> roles) {
  public static final Controllers NONE = new Controllers(Map.of());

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
    return names().stream().filter(name -> roles.get(name) == Role.LEADER).findFirst();
  }
}
