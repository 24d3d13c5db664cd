package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.stream.Stream;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.boot.ssl.pem.PemContent;
import tools.jackson.databind.JsonNode;

/** A connection on which a test writes HTTP by hand, from a loopback address of its choice. */
public final class Wire implements AutoCloseable {
  private Socket socket = new Socket();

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

  /** Goes on over TLS, with a server that has this certificate. */
  public Wire secured(Path certificate) {
    socket =
        unchecked(
            () -> {
              KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
              trusted.load(null, null);
              trusted.setCertificateEntry(
                  "server", PemContent.load(certificate).getCertificates().get(0));
              return SslBundle.of(SslStoreBundle.of(null, null, trusted))
                  .createSslContext()
                  .getSocketFactory()
                  .createSocket(socket, "127.0.0.1", socket.getPort(), true);
            });
    return this;
  }

  /** Reads up to the end of a text. */
  public String readThrough(String end) {
    return unchecked(
        () -> {
          StringBuilder text = new StringBuilder();
          while (!text.toString().endsWith(end)) {
            int next = socket.getInputStream().read();
            assertThat(next).as("the connection has ended after: %s", text).isNotNegative();
            text.append((char) next);
          }
          return text.toString();
        });
  }

  public String read(int bytes) {
    return unchecked(() -> new String(socket.getInputStream().readNBytes(bytes), UTF_8));
  }

  /** Sends the text, with a carriage return before each line feed. */
  public Wire send(String text) {
    return sendBytes(text.replace("\n", "\r\n").getBytes(UTF_8));
  }

  public Wire sendBytes(byte[] bytes) {
    return unchecked(
        () -> {
          socket.getOutputStream().write(bytes);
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
          try (Socket open = socket) {
            return new String(open.getInputStream().readAllBytes(), UTF_8);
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
