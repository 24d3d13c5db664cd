package dev.rollcall.core.admission;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.InvalidInputException;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The syntax of a host. */
final class Hosts {
  private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.-]*");

  // Resolvers read 1.2.3, 010.0.0.1 and 0x7f000001 as addresses, each in its own way.
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(.*\\.)?(\\d+|0x\\p{XDigit}*)\\.?");

  private Hosts() {}

  static boolean isName(String host) {
    String text = host.toLowerCase(Locale.ROOT);
    return NAME.matcher(text).matches() && !ENDS_IN_NUMBER.matcher(text).matches();
  }

  /** Gives the address if the host is an IP literal, and nothing if it is a name. */
  static Optional<InetAddress> literal(String host) {
    String text = host.toLowerCase(Locale.ROOT);
    if (text.contains("%")) {
      throw new InvalidInputException(
          "host",
          "must not have an interface after a percent sign, which means nothing on another"
              + " machine");
    }
    String bare =
        text.startsWith("[") && text.endsWith("]") ? text.substring(1, text.length() - 1) : text;
    if (InetAddresses.isInetAddress(bare)) {
      return Optional.of(InetAddresses.forString(bare));
    }
    if (!isName(text)) {
      throw new InvalidInputException(
          "host",
          "must be an IP address or a host name and nothing else; \"scheme\" and \"port\" are"
              + " fields of their own");
    }
    return Optional.empty();
  }
}
