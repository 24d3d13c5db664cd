package dev.rollcall.core.teams;

import java.util.List;
import java.util.Optional;

/** The teams at one moment. The chart sees to it that no two of them overlap. */
public record Teams(List<Team> teams) {
  public static final Teams NONE = new Teams(List.of());

  public Optional<Team> of(String namespace) {
    return teams.stream().filter(team -> team.namespace().equals(namespace)).findFirst();
  }

  public Optional<Team> withHost(String host) {
    return teams.stream().filter(team -> team.hasHost(host)).findFirst();
  }
}
