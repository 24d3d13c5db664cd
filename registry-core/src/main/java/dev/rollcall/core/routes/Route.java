package dev.rollcall.core.routes;

import dev.rollcall.core.teams.Team;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A checked route. Its name, service, hosts and paths are safe in an nginx file.
 *
 * @param name for a team's route, NAMESPACE/NAME
 * @param hosts empty for any host
 * @param paths prefixes with no slash at the end, so that the root is the empty text. With none,
 *     the route holds its service's defaults.
 * @param pools those that serve it; empty for a service's defaults, which hold in all
 */
public record Route(
    String name,
    String service,
    List<String> hosts,
    List<String> paths,
    boolean stripPrefix,
    List<String> pools,
    Policy policy) {

  /** Each is a location in the file that all teams share. */
  private static final int MAX_TEAM_CLAIMS = 256;

  public boolean holdsDefaults() {
    return paths.isEmpty();
  }

  /** The namespace of the team that declared it; empty if the operator did. */
  public Optional<String> team() {
    return Optional.of(name.indexOf('/'))
        .filter(slash -> slash > 0)
        .map(slash -> name.substring(0, slash));
  }

  public Route declaredBy(Team team) {
    return new Route(
        team.namespace() + "/" + name, service, hosts, paths, stripPrefix, pools, policy);
  }

  /** Why a team may not have this route, if so. On its own hosts it may use any path. */
  public Optional<String> objectionFor(Team team) {
    if (Math.max(1L, hosts.size()) * paths.size() > MAX_TEAM_CLAIMS) {
      return Optional.of(
          "A team's route may have " + MAX_TEAM_CLAIMS + " pairs of a host and a path");
    }
    Stream<Optional<String>> objections =
        hosts.isEmpty()
            ? paths.stream().map(team::objectionToPath)
            : hosts.stream().map(team::objectionToHost);
    return team.objectionToService(service)
        .or(() -> policy.auth().map(Auth::service).flatMap(team::objectionToLogin))
        .or(
            () ->
                Stream.concat(objections, pools.stream().map(team::objectionToPool))
                    .flatMap(Optional::stream)
                    .findFirst());
  }
}
