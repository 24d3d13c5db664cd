package dev.rollcall.core.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import org.jspecify.annotations.Nullable;

/**
 * Where an instance listens.
 *
 * @param host the name or address as registered
 * @param address the IP literal that traffic goes to; null if the host gave none that may be used
 */
public record Endpoint(
    Protocol protocol, Scheme scheme, String host, @Nullable String address, int port) {
  public Endpoint {
    Limits.requireLabel("host", host);
    if (address != null && (address.contains("%") || !InetAddresses.isInetAddress(address))) {
      throw new InvalidInputException("address", "must be an IP address");
    }
  }

  public Endpoint(Scheme scheme, String host, @Nullable String address, int port) {
    this(Protocol.HTTP, scheme, host, address, port);
  }

  public boolean isUsable() {
    return address != null && port >= 1 && port <= 65_535;
  }

  /** Whether this release knows how to reach it. */
  public boolean canBeProbed() {
    return isUsable() && scheme != Scheme.UNKNOWN && protocol != Protocol.UNKNOWN;
  }

  /** The address and port as a URL writes them. */
  public String authority() {
    return (requireNonNull(address).contains(":") ? "[" + address + "]" : address) + ":" + port;
  }
}
