package dev.rollcall.core.admission;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** Follows where the infrastructure listens, and takes the address from any instance there. */
final class Reservations implements Looping {

  private static final Duration INTERVAL = ofSeconds(2);
  private static final int HTTPS_PORT = 443;

  private final List<Infrastructure> servers;
  private final Addresses addresses;
  private final Catalog catalog;
  private final Registry registry;

  /** By host, for when a lookup fails. */
  private final Map<String, List<InetAddress>> lastFound = new HashMap<>();

  private volatile ReservedPorts ports = ReservedPorts.NONE;

  Reservations(
      List<Infrastructure> servers, Addresses addresses, Catalog catalog, Registry registry) {
    this.addresses = addresses;
    this.servers = servers;
    this.catalog = catalog;
    this.registry = registry;
  }

  @Override
  public List<Loop> loops() {
    return List.of(new Loop("Reserving ports", this::round));
  }

  ReservedPorts ports() {
    return ports;
  }

  private Duration round() {
    ports = new ReservedPorts(servers.stream().flatMap(this::portsOf).toList(), ownAddresses());
    if (catalog.isCurrent()) {
      // An earlier release admitted such an instance, or the server has moved there since.
      Flux.fromStream(catalog.snapshot().services().instances().filter(this::trespasses))
          .concatMap(each -> registry.update(each.key(), this::withoutReservedAddress))
          .blockLast();
    }
    return INTERVAL;
  }

  private boolean trespasses(Instance instance) {
    HealthCheck check = instance.registration().healthCheck();
    return ports.serverAt(instance.endpoint()).isPresent()
        || (check != null && ports.serverAt(check.targetOn(instance.endpoint())).isPresent());
  }

  private Instance withoutReservedAddress(Instance instance) {
    return trespasses(instance)
        ? instance.withRegistration(instance.registration().withAddress(null))
        : instance;
  }

  private Stream<ReservedPorts.Reserved> portsOf(Infrastructure server) {
    return server.urls().get().stream()
        .filter(url -> url.getHost() != null)
        .flatMap(
            url ->
                lookUp(url.getHost()).stream()
                    .map(
                        address ->
                            new ReservedPorts.Reserved(
                                address,
                                url.getPort() < 0 ? HTTPS_PORT : url.getPort(),
                                server.name())));
  }

  private List<InetAddress> lookUp(String host) {
    addresses
        .find(host)
        .onErrorComplete()
        .blockOptional()
        .ifPresent(found -> lastFound.put(host, found));
    return lastFound.getOrDefault(host, List.of());
  }

  private static Set<InetAddress> ownAddresses() {
    try {
      return NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .collect(toSet());
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }
}
