package dev.rollcall.api.security;

import java.net.InetAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/** Stops a registry that would be open to the network by oversight. */
@Component
final class OpenAccess {

  OpenAccess(Optional<TokenSource> tokens, SecuritySettings settings, ServerProperties server) {
    if (tokens.isEmpty() && !isIntended(settings.open(), server.getAddress())) {
      throw new IllegalStateException(
          "The registry has no tokens, so anyone who reaches it could take a service's traffic."
              + " Set rollcall.security.tokens to a file of tokens, or server.address to 127.0.0.1,"
              + " or rollcall.security.open=true");
    }
  }

  /** Takes no address for a registry that listens on all. */
  static boolean isIntended(boolean open, @Nullable InetAddress address) {
    return open || (address != null && address.isLoopbackAddress());
  }
}
