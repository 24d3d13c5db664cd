package dev.rollcall.core.admission;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Endpoint;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The addresses and ports that no instance may have.
 *
 * @param ownAddresses those of this machine. A server at one of them may listen on all.
 */
record ReservedPorts(List<Reserved> all, Set<InetAddress> ownAddresses) {

  static final ReservedPorts NONE = new ReservedPorts(List.of(), Set.of());

  record Reserved(InetAddress address, int port, String server) {}

  /** The name of the server that listens there, if it is reserved. */
  Optional<String> serverAt(Endpoint endpoint) {
    String address = endpoint.address();
    return all.stream()
        .filter(each -> each.port() == endpoint.port())
        .filter(each -> address != null && isSame(each.address(), InetAddresses.forString(address)))
        .map(Reserved::server)
        .findFirst();
  }

  private boolean isSame(InetAddress one, InetAddress other) {
    return one.equals(other) || (isOwn(one) && isOwn(other));
  }

  private boolean isOwn(InetAddress address) {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || ownAddresses.contains(address);
  }
}
