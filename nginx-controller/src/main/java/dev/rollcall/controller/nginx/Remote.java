package dev.rollcall.controller.nginx;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Service;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The upstream of the peers that stand in for a service. Services with the same peers share it.
 *
 * @param backups get a request only when no other accepts it
 */
record Remote(Protocol protocol, List<Sites.Peer> first, List<Sites.Peer> backups) {
  /** The gateway's script makes it. A gateway that lacks it must refuse the file. */
  private static final String TLS = "include to-peer-tls.conf;";

  /** One location has one protocol, so a peer with another cannot stand in. */
  static Optional<Remote> of(Service service, Sites sites) {
    List<Sites.Peer> peers =
        sites.peers().stream()
            .filter(peer -> peer.services().containsKey(service.name()))
            .sorted(comparing(Sites.Peer::priority))
            .toList();
    if (peers.isEmpty()) {
      return Optional.empty();
    }
    Protocol protocol =
        service.behindGateway().isEmpty()
            ? requireNonNull(peers.get(0).services().get(service.name()))
            : service.protocol();
    List<Sites.Peer> able =
        peers.stream().filter(peer -> peer.services().get(service.name()) == protocol).toList();
    List<Sites.Peer> first =
        able.stream().filter(peer -> peer.priority() == able.get(0).priority()).toList();
    return Optional.of(new Remote(protocol, first, able.subList(first.size(), able.size())))
        .filter(any -> !able.isEmpty());
  }

  /** Writes the upstreams, and the name that each address must have in its certificate. */
  static void define(ConfigText out, Collection<Remote> all) {
    Map<String, String> tlsNames = new TreeMap<>();
    Map<String, Remote> byName = new TreeMap<>();
    all.forEach(each -> byName.put(each.name(), each));
    for (Remote each : byName.values()) {
      each.write(out);
      each.peers()
          .forEach(
              peer -> peer.addresses().forEach(address -> tlsNames.put(address, peer.tlsName())));
    }
    out.block(
        "map $rollcall_peer $rollcall_site_name",
        () -> {
          out.line("volatile;");
          tlsNames.forEach((address, name) -> out.line(address + " " + name + ";"));
        });
  }

  /** The lines of a location that leads to a peer, apart from its headers. */
  static void writeConnection(ConfigText out, String module) {
    out.line(TLS)
        .line(module + "_ssl_name $rollcall_site_name;")
        .line(module + "_connect_timeout 2s;")
        // The operator's cache would give every service the same key.
        .line("proxy_cache off;");
  }

  /** What the peer's port needs to know. Takes the headers that a login service has set. */
  static Map<String, String> headers(String service, Set<String> checked) {
    return ImmutableMap.of(
        "Rollcall-Service",
        service,
        "Rollcall-Caller",
        "$rollcall_caller",
        "Rollcall-Checked",
        "\"" + String.join(",", new TreeSet<>(checked)) + "\"");
  }

  String url() {
    return protocol.lowerCase() + "s://" + name();
  }

  private Stream<Sites.Peer> peers() {
    return Stream.concat(first.stream(), backups.stream());
  }

  private String name() {
    return ConfigText.digest(protocol + peers().map(Sites.Peer::name).collect(joining(" ")))
            .substring(0, 12)
        + ".peers";
  }

  private void write(ConfigText out) {
    out.block(
        "upstream " + name(),
        () -> {
          first.forEach(peer -> writeServers(out, peer, ""));
          backups.forEach(peer -> writeServers(out, peer, " backup"));
          // After a reload, a peer's gateway keeps an idle connection for only two seconds.
          out.line("keepalive 64;").line("keepalive_timeout 1500ms;");
        });
  }

  private static void writeServers(ConfigText out, Sites.Peer peer, String role) {
    peer.addresses()
        .forEach(
            address ->
                out.line(
                    "server "
                        + address
                        + role
                        + " max_fails=0; # "
                        + peer.name().replaceAll("\\W", "-")));
  }
}
