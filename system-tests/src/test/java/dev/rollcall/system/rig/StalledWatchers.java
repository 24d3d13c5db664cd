package dev.rollcall.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Watchers that ask for a stream and never read it. */
public final class StalledWatchers implements AutoCloseable {
  private final List<Socket> sockets;

  public StalledWatchers(Server registry, int count, IntFunction<String> query) {
    sockets =
        IntStream.range(0, count)
            .mapToObj(number -> Project.unchecked(() -> open(registry.port(), query.apply(number))))
            .toList();
  }

  @Override
  public void close() {
    sockets.forEach(
        socket ->
            Project.unchecked(
                () -> {
                  socket.close();
                  return socket;
                }));
  }

  private static Socket open(int port, String query) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket
        .getOutputStream()
        .write(("GET /v1/watch?" + query + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8));
    return socket;
  }
}
