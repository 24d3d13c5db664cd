package dev.rollcall.api.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.bulletin.PeerReport;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a maintenance entry would do to callers, given the routes and the peers.
 *
 * @param peers only reports that are recent
 */
record Consequences(
    Maintenance entry, Snapshot snapshot, List<Routing> routings, List<PeerReport> peers) {
  /**
   * Why the entry needs force, if it does. For a whole site, only its exported services count, with
   * their login services.
   */
  Optional<String> objection() {
    List<String> lost = lost();
    if (!entry.selector().site()) {
      return Optional.of(lost)
          .filter(any -> !lost.isEmpty())
          .map(
              names ->
                  "This would leave no routable instance of "
                      + String.join(", ", names)
                      + ", or none that a route's split gives a share.");
    }
    if (peers.stream()
        .flatMap(report -> report.peers().stream())
        .noneMatch(PeerReport.Peer::reachable)) {
      return Optional.of("No peer is reachable, so nothing would stand in for this site.");
    }
    NamePatterns exported =
        new NamePatterns(peers.stream().flatMap(report -> report.exports().stream()).toList());
    Set<String> logins =
        routings.stream()
            .flatMap(routing -> routing.routes().stream())
            .filter(route -> exported.matches(route.service()))
            .flatMap(route -> route.logins().stream())
            .collect(toSet());
    List<String> needed =
        lost.stream()
            .filter(name -> exported.matches(name) || logins.contains(name))
            .filter(name -> !snapshot.services().namedOrEmpty(name).isTcpOnly())
            .toList();
    return Optional.of(needed)
        .filter(names -> !names.isEmpty())
        .map(
            names ->
                "No peer serves these services, which are exported or check an exported one: "
                    + String.join(", ", names)
                    + ".");
  }

  /** The services that it would empty, and for which no peer stands in. */
  private List<String> lost() {
    return snapshot
        .maintenance()
        .emptiedBy(
            entry,
            snapshot.services(),
            service -> routings.stream().mapToLong(routing -> routing.deadEnds(service)).sum())
        .stream()
        .filter(service -> !isServedElsewhere(service))
        .toList();
  }

  /** Each installation whose gateways serve it needs a peer of its own. */
  private boolean isServedElsewhere(String service) {
    Set<String> covered =
        peers.stream()
            .filter(report -> report.covers(snapshot.services().namedOrEmpty(service)))
            .map(PeerReport::installation)
            .collect(toSet());
    return !covered.isEmpty()
        && snapshot.pools().all().stream()
            .filter(pool -> pool.services().matches(service))
            .allMatch(pool -> covered.contains(pool.installation()));
  }
}
