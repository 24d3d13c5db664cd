package dev.rollcall.system.rig;

import static java.time.Duration.ofSeconds;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** A TCP proxy, whose connections a test can cut or stall. */
public final class Relay implements AutoCloseable {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());

  private final int port;
  private final InetAddress own;
  private final InetSocketAddress target;
  private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
  private final Set<Closeable> silenced = ConcurrentHashMap.newKeySet();
  private volatile boolean swallowing;
  private boolean listening;

  public Relay(String targetUrl) {
    this("127.0.0.1", targetUrl);
  }

  public Relay(String ownAddress, String targetUrl) {
    this(ownAddress, Project.freePort(), targetUrl);
  }

  public Relay(String ownAddress, int port, String targetUrl) {
    this.port = port;
    URI url = URI.create(targetUrl);
    own = InetAddresses.forString(ownAddress);
    target = new InetSocketAddress(url.getHost(), url.getPort());
    mend();
  }

  public String url() {
    return "http://" + own.getHostAddress() + ":" + port;
  }

  /** Ends every connection, and refuses new ones. */
  public synchronized void cut() {
    listening = false;
    open.forEach(this::end);
  }

  /** Connections stay open, but nothing more comes back on them. */
  public void swallowAnswers() {
    swallowing = true;
  }

  /** Nothing more passes on the connections that are open, as if a firewall had forgotten them. */
  public void silenceOpenConnections() {
    silenced.addAll(open);
  }

  public synchronized void mend() {
    if (swallowing) {
      cut();
      swallowing = false;
    }
    if (!listening) {
      // A listener that has been closed frees its port only when its thread has left accept.
      ServerSocket listener =
          Waits.upTo(ofSeconds(30))
              .until(() -> new ServerSocket(port, 1024, own), Objects::nonNull);
      open.add(listener);
      listening = true;
      THREADS.execute(() -> accept(listener));
    }
  }

  @Override
  public void close() {
    cut();
  }

  private void accept(ServerSocket listener) {
    while (!listener.isClosed()) {
      try {
        join(listener.accept());
      } catch (IOException closed) {
        end(listener);
      }
    }
  }

  private synchronized void join(Socket caller) throws IOException {
    Socket callee = new Socket();
    open.addAll(List.of(caller, callee));
    try {
      if (!listening) {
        throw new IOException("cut");
      }
      callee.connect(target, 1000);
      callee.setTcpNoDelay(true);
      caller.setTcpNoDelay(true);
      THREADS.execute(() -> pump(caller, callee, () -> false));
      THREADS.execute(() -> pump(callee, caller, () -> swallowing));
    } catch (IOException refused) {
      end(caller);
      end(callee);
    }
  }

  private void pump(Socket from, Socket to, BooleanSupplier discard) {
    byte[] buffer = new byte[16_384];
    try {
      for (int count = 0; count >= 0; count = from.getInputStream().read(buffer)) {
        to.getOutputStream()
            .write(buffer, 0, discard.getAsBoolean() || silenced.contains(from) ? 0 : count);
      }
    } catch (IOException ended) {
      // Either side's end is the other's too.
    }
    end(from);
    if (!silenced.contains(to)) {
      end(to);
    }
  }

  private void end(Closeable socket) {
    open.remove(socket);
    Project.unchecked(
        () -> {
          socket.close();
          return socket;
        });
  }
}
