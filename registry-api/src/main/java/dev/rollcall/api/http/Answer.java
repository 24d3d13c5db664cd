package dev.rollcall.api.http;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseCookie;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.MultiValueMap;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.reactive.result.view.ViewResolver;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * A response whose body is already encoded. Spring's builder copies the headers again and again,
 * which costs more than a lookup does.
 *
 * @param parts of the body; joining them in the socket's buffer leaves no garbage on the heap
 */
public record Answer(HttpStatusCode statusCode, Map<String, String> fields, List<byte[]> parts)
    implements ServerResponse {
  /** A larger body is sent in chunks, so that no reader holds a copy of its own. */
  private static final int MAX_COPIED_BYTES = 64 << 10;

  /** What answers are written with. */
  record Outlet(Delivery.Terms terms, List<HttpMessageWriter<?>> messageWriters)
      implements Context {
    @Override
    public List<ViewResolver> viewResolvers() {
      return List.of();
    }
  }

  /** An answer with no body. */
  public static Mono<ServerResponse> status(HttpStatusCode status) {
    return Mono.just(new Answer(status, Map.of(), List.of()));
  }

  public static Mono<ServerResponse> json(HttpStatusCode status, Object value) {
    return of(status, "application/json", List.of(Bodies.JSON.writeValueAsBytes(value))).send();
  }

  public static Answer ok(String contentType, List<byte[]> parts) {
    return of(HttpStatus.OK, contentType, parts);
  }

  public Answer with(String header, String value) {
    return new Answer(
        statusCode,
        ImmutableMap.<String, String>builder().putAll(fields).put(header, value).buildOrThrow(),
        parts);
  }

  public Mono<ServerResponse> send() {
    return Mono.just(this);
  }

  @Override
  public HttpHeaders headers() {
    return HttpHeaders.readOnlyHttpHeaders(MultiValueMap.fromSingleValue(fields));
  }

  @Override
  public MultiValueMap<String, ResponseCookie> cookies() {
    return MultiValueMap.fromSingleValue(Map.of());
  }

  @Override
  public Mono<Void> writeTo(ServerWebExchange exchange, Context context) {
    ServerHttpResponse response = exchange.getResponse();
    response.setStatusCode(statusCode);
    fields.forEach(response.getHeaders()::set);
    String tag = fields.get(HttpHeaders.ETAG);
    if (parts.isEmpty() || (tag != null && exchange.checkNotModified(tag))) {
      return response.setComplete();
    }
    int length = length();
    response.getHeaders().setContentLength(length);
    if (exchange.getRequest().getMethod().equals(HttpMethod.HEAD)) {
      return response.setComplete();
    }
    if (length > MAX_COPIED_BYTES && context instanceof Outlet outlet) {
      return Delivery.of(response, outlet.terms(), delivery -> delivery.send(parts));
    }
    return response.writeWith(
        Mono.fromSupplier(
            () -> {
              DataBuffer joined = response.bufferFactory().allocateBuffer(length);
              parts.forEach(joined::write);
              return joined;
            }));
  }

  private int length() {
    int length = 0;
    for (byte[] part : parts) {
      length += part.length;
    }
    return length;
  }

  private static Answer of(HttpStatusCode status, String contentType, List<byte[]> parts) {
    return new Answer(status, Map.of(HttpHeaders.CONTENT_TYPE, contentType), parts);
  }
}
