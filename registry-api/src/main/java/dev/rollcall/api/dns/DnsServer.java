package dev.rollcall.api.dns;

import static java.util.Objects.requireNonNullElse;

import dev.rollcall.core.catalog.Catalog;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import jakarta.annotation.PostConstruct;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/** Listens for DNS on one thread of its own, so that no flood of questions can hold up HTTP. */
@Component
final class DnsServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(DnsServer.class);

  private final DnsSettings settings;
  private final ServerProperties server;
  private final Catalog catalog;
  private @Nullable EventLoopGroup thread;

  DnsServer(DnsSettings settings, ServerProperties server, Catalog catalog) {
    this.settings = settings;
    this.server = server;
    this.catalog = catalog;
  }

  @PostConstruct
  void start() {
    int port = requireNonNullElse(settings.port(), 0);
    if (port == 0) {
      return;
    }
    Throwable failure = listen(port, requireNonNullElse(settings.tcpPort(), port));
    if (failure == null) {
      log.info("Answering DNS for {} on port {}", settings.zone(), port);
      return;
    }
    close();
    String problem =
        "Cannot answer DNS on port " + port + " (rollcall.dns.port): " + failure.getMessage();
    if (!settings.optional()) {
      throw new IllegalStateException(problem);
    }
    log.warn("{}. Going on without it", problem);
  }

  @Override
  public void close() {
    if (thread != null) {
      thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
  }

  /** Gives the failure, if there is one. */
  private @Nullable Throwable listen(int udpPort, int tcpPort) {
    Responder responder = new Responder(new Zone(settings), catalog);
    thread =
        new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("dns", true), NioIoHandler.newFactory());
    ChannelFuture udp =
        new Bootstrap()
            .group(thread)
            .channel(NioDatagramChannel.class)
            .option(ChannelOption.SO_RCVBUF, 1 << 20)
            .handler(new Datagrams(responder))
            .bind(new InetSocketAddress(server.getAddress(), udpPort));
    ChannelFuture tcp =
        new ServerBootstrap()
            .group(thread)
            .channel(NioServerSocketChannel.class)
            .childHandler(new TcpConnections(responder))
            .bind(new InetSocketAddress(server.getAddress(), tcpPort));
    return udp.awaitUninterruptibly().isSuccess()
        ? tcp.awaitUninterruptibly().cause()
        : udp.cause();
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
