package dev.rollcall.core.admission;

import static java.time.Duration.ofSeconds;
import static java.util.Comparator.comparing;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.InvalidInputException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Finds the address that traffic for a host goes to, and holds it to the address rules. */
final class Addresses {

  /** Looks a host name up. Blocks. */
  interface Dns {
    InetAddress[] find(String name) throws UnknownHostException;
  }

  // Lookups that hang cannot be cancelled, and would use up the threads that other requests share.
  private static final Scheduler LOOKUPS =
      Schedulers.newBoundedElastic(32, Integer.MAX_VALUE, "name-lookup", 60, true);

  private static final Duration TIMEOUT = ofSeconds(2);

  private final AddressPolicy policy;
  private final Dns dns;
  private final Duration timeout;

  Addresses(AdmissionSettings settings) {
    this(
        new AddressPolicy(settings.allowedNetworks(), settings.allowLoopback()),
        InetAddress::getAllByName,
        TIMEOUT);
  }

  Addresses(AddressPolicy policy, Dns dns, Duration timeout) {
    this.policy = policy;
    this.dns = dns;
    this.timeout = timeout;
  }

  Mono<String> of(String host) {
    return allOf(host).map(all -> all.get(0));
  }

  /** The allowed addresses, of which there is at least one. */
  Mono<List<String>> allOf(String host) {
    return find(host).map(this::allowed);
  }

  /** Whether they are allowed or not. */
  Mono<List<InetAddress>> find(String host) {
    return Mono.defer(
        () -> Hosts.literal(host).map(List::of).map(Mono::just).orElseGet(() -> resolve(host)));
  }

  private Mono<List<InetAddress>> resolve(String host) {
    return Mono.fromCallable(() -> lookUp(host))
        .subscribeOn(LOOKUPS)
        .timeout(timeout, Mono.error(() -> new NameTimeoutException(host)))
        .filter(found -> !found.isEmpty())
        .switchIfEmpty(
            Mono.error(
                () ->
                    new InvalidInputException(
                        "host",
                        host
                            + " does not resolve; give an IP address, or a name that Rollcall's DNS"
                            + " knows")));
  }

  /**
   * An unknown name gives an empty list, since Reactor logs an error that comes after the timeout.
   */
  private List<InetAddress> lookUp(String host) {
    try {
      return List.of(dns.find(host));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  /** In the same order each time, IPv4 first, so that registering again changes nothing. */
  private List<String> allowed(List<InetAddress> addresses) {
    List<InetAddress> sorted =
        addresses.stream()
            .sorted(
                comparing((InetAddress each) -> each instanceof Inet6Address)
                    .thenComparing(InetAddress::getHostAddress))
            .toList();
    List<String> allowed =
        sorted.stream()
            .filter(each -> policy.objection(each).isEmpty())
            .map(InetAddresses::toAddrString)
            .toList();
    if (!allowed.isEmpty()) {
      return allowed;
    }
    InetAddress first = sorted.get(0);
    throw FixedRules.refusal(first, policy.objection(first).orElseThrow());
  }
}
