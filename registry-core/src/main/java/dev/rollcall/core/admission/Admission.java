package dev.rollcall.core.admission;

import static java.time.Duration.ofSeconds;
import static java.util.Comparator.comparing;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.StoreException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Resolves and checks addresses, and holds the catalog to its size. */
public final class Admission {
  private static final Duration RESOLVE_TIMEOUT = ofSeconds(2);

  private final Catalog catalog;
  private final Registry registry;
  private final AddressPolicy policy;
  private final int maxInstances;

  Admission(Catalog catalog, Registry registry, AdmissionSettings settings) {
    this.catalog = catalog;
    this.registry = registry;
    this.policy = new AddressPolicy(settings.allowedNetworks(), settings.allowLoopback());
    this.maxInstances = settings.maxInstances();
  }

  /**
   * Gives the IP literal for a host, or an {@link InvalidInputException} that says why there is
   * none.
   */
  public Mono<String> address(String host) {
    return Mono.defer(
            () -> Hosts.literal(host).map(List::of).map(Mono::just).orElseGet(() -> resolve(host)))
        .map(this::choose);
  }

  /** As {@link Registry#register}, but refuses a new instance when the catalog is full. */
  public Mono<Registry.Registered> register(
      InstanceKey key, Function<Optional<Instance>, Instance> merge) {
    return registry.register(
        key,
        existing -> {
          if (existing.isEmpty() && catalog.snapshot().services().instanceCount() >= maxInstances) {
            throw new StoreException(
                StoreException.Kind.FULL,
                "The registry holds its limit of "
                    + maxInstances
                    + " instances (rollcall.admission.max-instances)",
                null);
          }
          return merge.apply(existing);
        });
  }

  private static Mono<List<InetAddress>> resolve(String host) {
    return Mono.fromCallable(() -> List.of(InetAddress.getAllByName(host)))
        .subscribeOn(Schedulers.boundedElastic())
        .timeout(RESOLVE_TIMEOUT)
        .onErrorMap(
            failure ->
                new InvalidInputException(
                    "host",
                    host
                        + " does not resolve at the registry; register an IP address, or a name"
                        + " that its DNS knows"));
  }

  /** The same choice each time, IPv4 first, so that registering again changes nothing. */
  private String choose(List<InetAddress> addresses) {
    List<InetAddress> sorted =
        addresses.stream()
            .sorted(
                comparing((InetAddress each) -> each instanceof Inet6Address)
                    .thenComparing(InetAddress::getHostAddress))
            .toList();
    for (InetAddress address : sorted) {
      if (policy.objection(address).isEmpty()) {
        return InetAddresses.toAddrString(address);
      }
    }
    InetAddress first = sorted.get(0);
    throw new InvalidInputException(
        "host",
        "is %s, which is %s; register an address that the gateway may call"
            .formatted(InetAddresses.toAddrString(first), policy.objection(first).orElseThrow()));
  }
}
