package dev.rollcall.api.dns;

import com.google.common.collect.Maps;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers DNS over UDP, with a socket for each address. From a socket for all addresses, an answer
 * can leave by another than the one asked, and callers drop it.
 */
final class UdpSockets {
  private static final Logger log = LoggerFactory.getLogger(UdpSockets.class);

  private final EventLoopGroup thread;
  private final Responder responder;
  private final int port;
  private final Map<InetAddress, Channel> open = new HashMap<>();

  UdpSockets(EventLoopGroup thread, Responder responder, int port) {
    this.thread = thread;
    this.responder = responder;
    this.port = port;
  }

  /**
   * Those that a server's address stands for: itself, or if it is none or a wildcard, the host's.
   */
  static List<InetAddress> addressesOf(@Nullable InetAddress server) {
    if (server != null && !server.isAnyLocalAddress()) {
      return List.of(server);
    }
    try {
      return NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses).toList();
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Listens on these addresses and no other. Gives the failure for each that it could not take. */
  Map<InetAddress, Throwable> listenOn(List<InetAddress> addresses) {
    Map<InetAddress, Channel> gone = Maps.filterKeys(open, each -> !addresses.contains(each));
    gone.values().forEach(socket -> socket.close().awaitUninterruptibly());
    gone.clear();
    Map<InetAddress, Throwable> failures = new HashMap<>();
    for (InetAddress address : addresses) {
      if (!open.containsKey(address)) {
        ChannelFuture bound = bind(address).awaitUninterruptibly();
        if (bound.isSuccess()) {
          open.put(address, bound.channel());
        } else {
          failures.put(address, bound.cause());
        }
      }
    }
    return failures;
  }

  private ChannelFuture bind(InetAddress address) {
    return new Bootstrap()
        .group(thread)
        .channel(NioDatagramChannel.class)
        .option(ChannelOption.SO_RCVBUF, 1 << 20)
        .handler(new Datagrams(responder))
        .bind(address, port);
  }

  private static final class Datagrams extends SimpleChannelInboundHandler<DatagramPacket> {
    private final Responder responder;

    Datagrams(Responder responder) {
      this.responder = responder;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A caller asks again for a lost answer.
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket question) {
      if (context.channel().isWritable()) {
        responder
            .answer(ByteBufUtil.getBytes(question.content()), true)
            .ifPresent(
                bytes ->
                    context.write(
                        new DatagramPacket(Unpooled.wrappedBuffer(bytes), question.sender())));
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      context.flush();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      log.debug("A DNS question failed", failure);
    }
  }
}
