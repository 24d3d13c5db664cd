package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Service;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The other sites, as far as they can take requests now.
 *
 * @param id of this site, by which it can tell itself from a peer
 * @param known services that a peer has or may have, so that they are empty rather than unknown
 */
public record Sites(String id, List<Peer> peers, Set<String> known) {
  public static final Sites NONE = new Sites("", List.of(), Set.of());

  /**
   * One other site. Its TLS name and addresses are safe in an nginx file.
   *
   * @param priority the lowest comes first
   * @param addresses each with its port
   */
  public record Peer(
      String name,
      int priority,
      String tlsName,
      List<String> addresses,
      Map<String, Protocol> services) {}

  /** Those that get a service's requests when it has no routable instance here. */
  public List<Peer> firstFor(Service service) {
    return Remote.of(service, this).map(Remote::first).orElse(List.of());
  }
}
