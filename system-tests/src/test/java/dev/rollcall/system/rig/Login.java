package dev.rollcall.system.rig;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** A login service that knows the token "alice", and names her in X-User. */
public final class Login implements AutoCloseable {
  private volatile Map<String, String> asked = Map.of();

  private final DisposableServer server =
      HttpServer.create()
          .host("127.0.0.1")
          .handle(
              (request, response) -> {
                Map<String, String> seen = new HashMap<>(Map.of("path", request.uri()));
                request
                    .requestHeaders()
                    .forEach(
                        each -> seen.put(each.getKey().toLowerCase(Locale.ROOT), each.getValue()));
                asked = seen;
                return switch (seen.getOrDefault("authorization", "")) {
                  case "alice" ->
                      response.header("X-User", "alice").header("X-Role", request.uri()).send();
                  case "nameless" -> response.status(204).send();
                  case "mallory" -> response.status(403).send();
                  case "elsewhere" -> response.status(302).header("Location", "/").send();
                  default -> response.status(401).header("WWW-Authenticate", "Bearer").send();
                };
              })
          .bindNow();

  public int port() {
    return server.port();
  }

  /** The path and the headers of the last request. */
  public Map<String, String> asked() {
    return asked;
  }

  @Override
  public void close() {
    server.disposeNow();
  }
}
