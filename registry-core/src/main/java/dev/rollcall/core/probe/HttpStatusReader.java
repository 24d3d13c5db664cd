package dev.rollcall.core.probe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rollcall.core.catalog.Endpoint;
import io.netty.handler.codec.LineBasedFrameDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Asks for a path, and reads no further than the status. An HTTP client would refuse answers that
 * nginx takes: long or odd headers, bare line feeds, or a 103 first.
 */
final class HttpStatusReader {
  /** The gateway's proxy_buffer_size. */
  private static final int MAX_LINE_BYTES = 40 * 1024;

  private static final Pattern STATUS_LINE = Pattern.compile("HTTP/\\d[.]\\d +(\\d{3})\\b");

  private final Connections connections;

  HttpStatusReader(Connections connections) {
    this.connections = connections;
  }

  /** Empty if the instance closes the connection with no status. */
  Mono<Integer> status(Endpoint endpoint, String method, String path) {
    String request =
        """
        %s %s HTTP/1.1\r
        Host: %s\r
        User-Agent: %s\r
        Accept: */*\r
        Connection: close\r
        \r
        """
            .formatted(method, path, Connections.host(endpoint), Connections.USER_AGENT);
    return Mono.usingWhen(
        connections
            .byScheme(endpoint)
            .doOnConnected(open -> open.addHandlerLast(new LineBasedFrameDecoder(MAX_LINE_BYTES)))
            .connect(),
        open ->
            open.outbound()
                .sendString(Mono.just(request))
                .then()
                .then(finalStatus(open.inbound().receive().asString(ISO_8859_1))),
        open -> Mono.fromRunnable(open::dispose));
  }

  private static Mono<Integer> finalStatus(Flux<String> lines) {
    return lines
        .map(STATUS_LINE::matcher)
        .filter(Matcher::lookingAt)
        .map(line -> Integer.parseInt(line.group(1)))
        .filter(status -> status >= 200)
        .next();
  }
}
