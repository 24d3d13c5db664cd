package dev.rollcall.api.dns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.MemoryCatalog;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.Message;

class UdpSocketsTest {
  private static final InetAddress FIRST = InetAddresses.forString("127.0.0.1");
  private static final InetAddress SECOND = InetAddresses.forString("127.0.0.2");

  @AutoClose("shutdownGracefully")
  private final EventLoopGroup thread =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());

  private final Responder responder =
      new Responder(
          new Zone(new DnsSettings(53, null, false, "test", Duration.ZERO)), new MemoryCatalog());

  @Test
  void aWildcardStandsForEachOfTheHostsAddresses() {
    assertThat(UdpSockets.addressesOf(InetAddresses.forString("0.0.0.0")))
        .isEqualTo(UdpSockets.addressesOf(null))
        .contains(FIRST)
        .noneMatch(InetAddress::isAnyLocalAddress);
    assertThat(UdpSockets.addressesOf(SECOND)).containsExactly(SECOND);
  }

  @Test
  void anAnswerLeavesFromTheAddressThatWasAskedAlsoIfThatCameLater() throws IOException {
    int port;
    try (DatagramSocket free = new DatagramSocket(0, FIRST)) {
      port = free.getLocalPort();
    }
    UdpSockets sockets = new UdpSockets(thread, responder, port);
    assertThat(sockets.listenOn(List.of(FIRST))).isEmpty();
    assumeTrue(sockets.listenOn(List.of(FIRST, SECOND)).isEmpty(), "loopback has one address here");

    assertThat(List.of(answerer(FIRST, port), answerer(SECOND, port)))
        .containsExactly(FIRST, SECOND);

    sockets.listenOn(List.of(FIRST));
    await()
        .untilAsserted(
            () ->
                assertThatCode(() -> new DatagramSocket(port, SECOND).close())
                    .as("the address is free again")
                    .doesNotThrowAnyException());
  }

  private static InetAddress answerer(InetAddress asked, int port) throws IOException {
    try (DatagramSocket socket = new DatagramSocket(0, FIRST)) {
      byte[] question = new Message(1).toWire();
      DatagramPacket answer = new DatagramPacket(new byte[512], 512);
      socket.setSoTimeout(30_000);
      socket.connect(asked, port);
      socket.send(new DatagramPacket(question, question.length));
      socket.receive(answer);
      return answer.getAddress();
    }
  }
}
