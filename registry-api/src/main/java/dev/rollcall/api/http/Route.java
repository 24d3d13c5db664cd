package dev.rollcall.api.http;

import org.springframework.http.HttpMethod;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** One method and path, and who may call it. A trailing slash on a request is ignored. */
public record Route(
    HttpMethod method, String path, Access access, HandlerFunction<ServerResponse> handler) {
  /** What a caller needs when the registry asks for tokens. */
  public enum Access {
    PUBLIC,
    READ,
    /** The right to write the service that the path's {@code {service}} names. */
    WRITE,
    /** A valid token, whose rights the handler checks once it knows what the request touches. */
    BY_CONTENT
  }

  public static Route get(String path, HandlerFunction<ServerResponse> handler) {
    return new Route(HttpMethod.GET, path, Access.READ, handler);
  }

  public static Route write(
      HttpMethod method, String path, HandlerFunction<ServerResponse> handler) {
    return new Route(method, path, Access.WRITE, handler);
  }
}
