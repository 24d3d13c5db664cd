package dev.rollcall.core.admission;

import com.google.common.net.InetAddresses;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** Decides where instances may be. Whoever registers an address can make the gateway call it. */
final class AddressPolicy {
  private final List<IpSubnetFilterRule> networks;
  private final boolean allowLoopback;

  AddressPolicy(List<String> allowedNetworks, boolean allowLoopback) {
    this.networks =
        allowedNetworks.stream().map(String::strip).map(AddressPolicy::network).toList();
    this.allowLoopback = allowLoopback;
  }

  /** Why the address is refused, if it is. */
  Optional<String> objection(InetAddress address) {
    return FixedRules.objection(address).or(() -> objectionBySettings(address));
  }

  private Optional<String> objectionBySettings(InetAddress address) {
    if (address.isLoopbackAddress()) {
      return allowLoopback
          ? Optional.empty()
          : Optional.of("a loopback address, and rollcall.admission.allow-loopback is off");
    }
    InetSocketAddress socket = new InetSocketAddress(address, 0);
    return networks.isEmpty() || networks.stream().anyMatch(network -> network.matches(socket))
        ? Optional.empty()
        : Optional.of("outside rollcall.admission.allowed-networks");
  }

  private static IpSubnetFilterRule network(String cidr) {
    try {
      int slash = cidr.indexOf('/');
      InetAddress base = InetAddresses.forString(slash < 0 ? cidr : cidr.substring(0, slash));
      int bits =
          slash < 0 ? base.getAddress().length * 8 : Integer.parseInt(cidr.substring(slash + 1));
      return new IpSubnetFilterRule(base, bits, IpFilterRuleType.ACCEPT);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "rollcall.admission.allowed-networks takes networks such as 10.0.0.0/8, not '"
              + cidr
              + "'",
          e);
    }
  }
}
