package dev.rollcall.system.rig;

import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.node.ObjectNode;

/** An instance inside the test, which answers with its id and what it was sent. */
public final class Backend implements AutoCloseable {
  private final String id;
  private final DisposableServer server;
  private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger probes = new AtomicInteger();
  private final Sinks.Empty<Void> released = Sinks.empty();
  private volatile int healthStatus = 200;
  private volatile int status = 200;
  private volatile boolean frozen;
  private volatile Consumer<String> listener = uri -> {};

  public Backend(String id) {
    this(id, "127.0.0.1");
  }

  public Backend(String id, String host) {
    this(id, HttpServer.create().host(host));
  }

  public Backend(String id, HttpServer base) {
    this.id = id;
    this.server =
        base.httpRequestDecoder(decoder -> decoder.maxHeaderSize(64 * 1024))
            .doOnChannelInit((observer, channel, remote) -> connections.add(channel))
            .handle(this::handle)
            .bindNow();
  }

  public String id() {
    return id;
  }

  public int port() {
    return server.port();
  }

  /** Probes are not counted. */
  public int requests() {
    return requests.get();
  }

  /** Of its health check. */
  public int probes() {
    return probes.get();
  }

  /** With 0, /ready never answers. */
  public void answerHealthWith(int status) {
    healthStatus = status;
  }

  /** Its health check still passes. */
  public void answerWith(int next) {
    status = next;
  }

  /** Like a frozen process, it goes on accepting connections and answers nothing. */
  public void freeze() {
    frozen = true;
  }

  /** Ends the downloads of /held. */
  public void release() {
    released.tryEmitEmpty();
  }

  /** Tells of each request's URI, except for probes. */
  public void onRequest(Consumer<String> next) {
    listener = next;
  }

  /** Begins a graceful shutdown: requests that it has seen go on. */
  public void stopAccepting() {
    server.channel().close().syncUninterruptibly();
  }

  /** Ends like a killed process, with no wait for requests in flight. */
  @Override
  public void close() {
    stopAccepting();
    connections.close().syncUninterruptibly();
  }

  private Publisher<Void> handle(HttpServerRequest request, HttpServerResponse response) {
    if (request.uri().equals("/ready")) {
      probes.incrementAndGet();
      return frozen || healthStatus == 0
          ? Mono.never()
          : response.status(healthStatus).header("Location", "/").send();
    }
    if (!"rollcall-health-check".equals(request.requestHeaders().get("User-Agent"))) {
      requests.incrementAndGet();
      listener.accept(request.uri());
    }
    if (frozen) {
      return Mono.never();
    }
    return switch (request.uri()) {
      case "/socket" ->
          response.sendWebsocket((in, out) -> out.sendString(in.receive().asString()));
      case "/endless" -> response.sendString(Flux.just("first\n").concatWith(Flux.never()));
      case "/held" ->
          response.sendString(
              Flux.just("first\n").concatWith(released.asMono().thenReturn("last\n")));
      case "/redirect" ->
          response.status(302).header("Location", request.requestHeaders().get("To")).send();
      case "/header" -> {
        String[] header = request.requestHeaders().get("Answer-With").split(": ", 2);
        yield response.header(header[0], header[1]).send();
      }
      case "/echo" ->
          response
              .header("Echo", request.requestHeaders().get("Authorization", ""))
              .send(request.receive().retain());
      case "/crash" ->
          Mono.fromRunnable(() -> request.withConnection(connection -> connection.dispose()));
      default ->
          request
              .receive()
              .then()
              .then(
                  response
                      .status(status)
                      .header("Content-Type", "application/json")
                      .sendString(Mono.just(describe(request)))
                      .then());
    };
  }

  private String describe(HttpServerRequest request) {
    ObjectNode answer =
        Http.JSON
            .createObjectNode()
            .put("instance", id)
            .put("path", request.uri())
            .put("peer", String.valueOf(request.remoteAddress()));
    request
        .requestHeaders()
        .forEach(header -> answer.put(header.getKey().toLowerCase(Locale.ROOT), header.getValue()));
    return answer.toString();
  }
}
