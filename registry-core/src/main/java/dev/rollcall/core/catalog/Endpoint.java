package dev.rollcall.core.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an instance listens.
 *
 * @param host the name or address as registered
 * @param address the IP literal that traffic goes to; null if the host gave none that may be used
 * @param tlsName the name in its certificate, if that is not the host
 */
public record Endpoint(
    Protocol protocol,
    Scheme scheme,
    String host,
    @Nullable String address,
    int port,
    @Nullable String tlsName) {

  private static final Pattern DNS_NAME =
      Pattern.compile("(?=.{1,254}$)(?=.*[a-zA-Z])\\w[\\w-]*(\\.\\w[\\w-]*)*\\.?");

  public Endpoint {
    Limits.requireLabel("host", host);
    if (address != null && (address.contains("%") || !InetAddresses.isInetAddress(address))) {
      throw new InvalidInputException("address", "must be an IP address");
    }
    if (tlsName != null && !isDnsName(tlsName)) {
      throw new InvalidInputException(
          "tlsName", "must be a DNS name with no wildcard or port, such as pay.example.com");
    }
  }

  public Endpoint(
      Protocol protocol, Scheme scheme, String host, @Nullable String address, int port) {
    this(protocol, scheme, host, address, port, null);
  }

  public Endpoint(Scheme scheme, String host, @Nullable String address, int port) {
    this(Protocol.HTTP, scheme, host, address, port);
  }

  public static boolean isDnsName(String text) {
    return DNS_NAME.matcher(text).matches();
  }

  public Endpoint withAddress(@Nullable String next) {
    return new Endpoint(protocol, scheme, host, next, port, tlsName);
  }

  public Endpoint withTlsName(@Nullable String next) {
    return new Endpoint(protocol, scheme, host, address, port, next);
  }

  /** The DNS name that it goes by, which is safe in an nginx file. Empty if it gave none. */
  public Optional<String> name() {
    return Optional.ofNullable(tlsName)
        .filter(given -> scheme == Scheme.HTTPS)
        .or(() -> Optional.of(host).filter(Endpoint::isDnsName))
        .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("[.]$", ""));
  }

  /** nginx matches only a certificate's DNS names, so an address alone cannot be verified. */
  public boolean lacksTlsName() {
    return scheme == Scheme.HTTPS && name().isEmpty();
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
