package dev.rollcall.spring;

import static java.util.Comparator.comparing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;

/** Finds an address of this machine that others can reach. Its host name often is not one. */
final class OwnAddress {
  private static final int ANY_PORT = 9;

  private OwnAddress() {}

  /** The address from which this machine would talk to a peer. */
  static String towards(String peer) {
    // Connecting a datagram socket picks the route and sends nothing.
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(InetAddress.getByName(peer), ANY_PORT));
      InetAddress local = socket.getLocalAddress();
      return local.isAnyLocalAddress() ? firstOutward() : local.getHostAddress();
    } catch (IOException | UncheckedIOException e) {
      // The registry's name may not resolve while it is down.
      return firstOutward();
    }
  }

  private static String firstOutward() {
    try {
      return NetworkInterface.networkInterfaces()
          .sorted(comparing(NetworkInterface::getIndex))
          .flatMap(NetworkInterface::inetAddresses)
          .filter(
              address ->
                  address instanceof Inet4Address
                      && !address.isLoopbackAddress()
                      && !address.isLinkLocalAddress())
          .map(InetAddress::getHostAddress)
          .findFirst()
          .orElseThrow(
              () ->
                  new IllegalStateException(
                      "This machine has no address to register; set rollcall.instance.host"));
    } catch (SocketException e) {
      throw new UncheckedIOException(
          "Cannot list this machine's addresses; set rollcall.instance.host", e);
    }
  }
}
