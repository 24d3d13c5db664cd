package dev.rollcall.controller.routes;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A checked route. Every text in it but the zone and the versions is safe in an nginx file.
 *
 * @param hosts empty for any host
 * @param paths prefixes with no slash at the end, so that the root is the empty text
 * @param split empty to use every instance
 */
public record Route(
    String name,
    String service,
    List<String> hosts,
    List<String> paths,
    boolean stripPrefix,
    Optional<Duration> timeout,
    Optional<Long> maxBodyBytes,
    Balance balance,
    Optional<String> preferZone,
    List<Share> split) {

  /** How requests are spread over instances. */
  public enum Balance {
    ROUND_ROBIN,
    LEAST_CONNECTIONS,
    CLIENT_ADDRESS_HASH
  }

  /** One version's part of the traffic. */
  public record Share(String version, int percent) {
    public boolean covers(Instance instance) {
      return version.equalsIgnoreCase(instance.traits().version());
    }
  }

  /** The instances that this route can send a request to. */
  public List<Instance> targets(Services services) {
    return services.named(service).map(Service::routable).orElse(List.of()).stream()
        .filter(
            each ->
                split.isEmpty()
                    || split.stream().anyMatch(share -> share.percent() > 0 && share.covers(each)))
        .toList();
  }
}
