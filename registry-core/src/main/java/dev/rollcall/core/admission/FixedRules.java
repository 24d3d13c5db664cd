package dev.rollcall.core.admission;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Optional;

/** The rules of admission that depend on no setting and no name server. */
public final class FixedRules {
  private static final InetAddress BROADCAST = InetAddresses.forString("255.255.255.255");

  private FixedRules() {}

  /** Throws an {@link InvalidInputException} for an instance that no installation would admit. */
  public static void check(InstanceKey key, String host) {
    Hosts.literal(host)
        .flatMap(address -> objection(address).map(why -> refusal(address, why)))
        .ifPresent(
            refusal -> {
              throw refusal;
            });
    check(key);
  }

  static void check(InstanceKey key) {
    Limits.requirePathSegment("service", key.service());
    Limits.requirePathSegment("id", key.id());
  }

  static Optional<String> objection(InetAddress address) {
    if (address.isLinkLocalAddress()) {
      return Optional.of("a link-local address");
    }
    if (address.isMulticastAddress() || address.equals(BROADCAST)) {
      return Optional.of("a multicast or broadcast address");
    }
    if (address.isAnyLocalAddress()
        || (address instanceof Inet4Address && address.getAddress()[0] == 0)) {
      return Optional.of("an unspecified address");
    }
    return Optional.empty();
  }

  static InvalidInputException refusal(InetAddress address, String objection) {
    return new InvalidInputException(
        "host",
        "is %s, which is %s; register an address that the gateway may call"
            .formatted(InetAddresses.toAddrString(address), objection));
  }
}
