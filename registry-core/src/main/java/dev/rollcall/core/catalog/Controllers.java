package dev.rollcall.core.catalog;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The controllers that are running, by name. */
public record Controllers(Map<String, Role> roles) {
  public static final Controllers NONE = new Controllers(Map.of());

  /** What a controller says that it is doing. */
  public enum Role {
    LEADER,
    STANDBY,
    /** Release 0.1.0 does not say. */
    UNKNOWN
  }

  public Controllers {
    roles = ImmutableSortedMap.copyOf(roles);
  }

  /** Sorted. */
  public Set<String> names() {
    return roles.keySet();
  }

  /** The controller that says it leads, or else one that may. */
  public Optional<String> leader() {
    return first(Role.LEADER).or(() -> first(Role.UNKNOWN));
  }

  private Optional<String> first(Role role) {
    return names().stream().filter(name -> roles.get(name) == role).findFirst();
  }
}
