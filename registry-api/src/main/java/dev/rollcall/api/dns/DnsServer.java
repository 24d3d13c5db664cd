package dev.rollcall.api.dns;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import jakarta.annotation.PostConstruct;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/** Listens for DNS on one thread of its own, so that no flood of questions can hold up HTTP. */
@Component
final class DnsServer implements Looping, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(DnsServer.class);
  private static final Duration ADDRESS_INTERVAL = ofSeconds(2);

  private final DnsSettings settings;
  private final ServerProperties server;
  private final Catalog catalog;
  private @Nullable EventLoopGroup thread;
  private List<Loop> loops = List.of();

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
  public List<Loop> loops() {
    return loops;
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
    UdpSockets udp = new UdpSockets(thread, responder, udpPort);
    // Another address may only be not ready yet, as a new IPv6 one is, so this one decides.
    InetAddress first =
        Optional.ofNullable(server.getAddress())
            .filter(given -> !given.isAnyLocalAddress())
            .orElse(InetAddress.getLoopbackAddress());
    Throwable failure = udp.listenOn(List.of(first)).get(first);
    ChannelFuture tcp =
        new ServerBootstrap()
            .group(thread)
            .channel(NioServerSocketChannel.class)
            .childHandler(new TcpConnections(responder))
            .bind(new InetSocketAddress(server.getAddress(), tcpPort));
    if (failure != null || !tcp.awaitUninterruptibly().isSuccess()) {
      return requireNonNullElseGet(failure, tcp::cause);
    }
    loops = List.of(new Loop("Following the host's addresses", () -> followAddresses(udp)));
    return null;
  }

  /** An address can come later, as a virtual one does at a failover. */
  private Duration followAddresses(UdpSockets sockets) {
    Map<InetAddress, Throwable> failures =
        sockets.listenOn(UdpSockets.addressesOf(server.getAddress()));
    if (!failures.isEmpty()) {
      throw new IllegalStateException("Cannot answer DNS over UDP at " + failures);
    }
    return ADDRESS_INTERVAL;
  }
}
