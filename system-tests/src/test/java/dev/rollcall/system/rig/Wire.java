package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A connection on which a test writes HTTP by hand, from a loopback address of its choice. */
public final class Wire implements AutoCloseable {
  private final Socket socket = new Socket();

  public Wire(String from, String url) {
    URI target = URI.create(url);
    unchecked(
        () -> {
          socket.setSoTimeout(60_000);
          socket.bind(new InetSocketAddress(from, 0));
          socket.connect(new InetSocketAddress(target.getHost(), target.getPort()));
          return socket;
        });
  }

  /** Sends the text, with a carriage return before each line feed. */
  public Wire send(String text) {
    return unchecked(
        () -> {
          socket.getOutputStream().write(text.replace("\n", "\r\n").getBytes(UTF_8));
          return this;
        });
  }

  /** Sends a GET as HTTP/1.0, so that the answer is not chunked and ends with the connection. */
  public String get(String path, String... headerLines) {
    return send("GET "
            + path
            + " HTTP/1.0\n"
            + Stream.of(headerLines).map(line -> line + "\n").collect(joining())
            + "\n")
        .rest();
  }

  /** Reads until the other side closes. */
  public String rest() {
    return unchecked(
        () -> {
          try (socket) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
          }
        });
  }

  public static JsonNode json(String response) {
    assertThat(response).startsWith("HTTP/1.1 200");
    return Http.JSON.readTree(response.substring(response.indexOf("\r\n\r\n")));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
