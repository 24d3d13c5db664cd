package dev.rollcall.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonWriter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** A server on loopback that says what a test tells it to, in the registry's protocol. */
final class ScriptedRegistry implements AutoCloseable {

  /** Each request but a watch: its method, path and body. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  final List<String> watchQueries = new CopyOnWriteArrayList<>();
  final List<String> authorizations = new CopyOnWriteArrayList<>();

  /** Gives the status for an entry of {@link #requests}. */
  volatile ToIntFunction<String> status = request -> request.contains("/heartbeat") ? 204 : 200;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<HttpExchange> watches = new ArrayList<>();
  private final Map<String, List<String>> services = new TreeMap<>();
  private final HttpServer server;
  private boolean stale;
  private boolean down;

  ScriptedRegistry() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/v1/watch", this::watch);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  synchronized void list(String service, String... ids) {
    services.put(service, List.of(ids));
    send(instancesEvent(service));
  }

  synchronized void goStale() {
    stale = true;
    send(event("stale", Map.of("stale", true)));
  }

  /** While it is down, it ends its watches and drops each new request unanswered. */
  synchronized void setDown(boolean next) {
    down = next;
    watches.forEach(HttpExchange::close);
    watches.clear();
  }

  synchronized void send(String text) {
    watches.forEach(watch -> write(watch, text));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private synchronized void watch(HttpExchange exchange) throws IOException {
    watchQueries.add(String.valueOf(exchange.getRequestURI().getQuery()));
    failIfDown();
    exchange.sendResponseHeaders(200, 0);
    services.keySet().forEach(service -> write(exchange, instancesEvent(service)));
    write(exchange, event("synced", Map.of("stale", stale)));
    watches.add(exchange);
  }

  private void answer(HttpExchange exchange) throws IOException {
    failIfDown();
    String request =
        "%s %s %s"
            .formatted(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8))
            .strip();
    int code = status.applyAsInt(request);
    authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
    requests.add(request);
    exchange.sendResponseHeaders(code, code == 204 ? -1 : 0);
    write(exchange, "{\"services\": [{\"name\": \"pay\"}]}");
    exchange.close();
  }

  private synchronized void failIfDown() throws IOException {
    if (down) {
      throw new IOException("down on purpose");
    }
  }

  private String instancesEvent(String service) {
    List<?> instances =
        services.get(service).stream()
            .map(
                id ->
                    Map.of(
                        "id",
                        id,
                        "scheme",
                        "http",
                        "host",
                        "localhost",
                        "address",
                        "127.0.0.1",
                        "port",
                        80,
                        "weight",
                        1))
            .toList();
    return event("instances", Map.of("service", service, "stale", stale, "instances", instances));
  }

  private static String event(String name, Object data) {
    return "event: " + name + "\ndata: " + JsonWriter.string(data) + "\n\n";
  }

  private static void write(HttpExchange exchange, String text) {
    try {
      exchange.getResponseBody().write(text.getBytes(UTF_8));
      exchange.getResponseBody().flush();
    } catch (IOException clientLeftOrNoBodyAllowed) {
      exchange.close();
    }
  }
}
