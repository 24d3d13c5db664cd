package dev.rollcall.controller.platform;

import static java.util.stream.Collectors.joining;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.core.routes.Route;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * This installation's pools of gateways.
 *
 * @param all the default pool comes first
 * @param stillRuns whether a pool that was removed from the settings is known to have a gateway
 */
public record LocalPools(List<Pool> all, Predicate<String> stillRuns) {

  /** What a pool serves, where its file goes, and who loads it. */
  public record Pool(Exposure exposure, Publisher publisher, Gateways gateways) {

    public String name() {
      return exposure.pool();
    }
  }

  public List<Exposure> exposures() {
    return all.stream().map(Pool::exposure).toList();
  }

  public boolean has(String name) {
    return all.stream().anyMatch(pool -> pool.name().equals(name));
  }

  /** Whether callers of any pool, or peers, reach a service by its name, with no declared route. */
  public boolean reachesByName(String service) {
    return all.stream()
        .anyMatch(
            pool -> pool.exposure().byName().plus(pool.exposure().forPeers()).matches(service));
  }

  /** Says which of a route's pools this installation lacks, if any. */
  public Optional<String> lacksPoolOf(Route route) {
    return route.pools().stream()
        .filter(name -> !has(name))
        .findFirst()
        .map(
            name ->
                "There is no pool %s; this installation has %s."
                    .formatted(name, all.stream().map(Pool::name).collect(joining(", "))));
  }
}
