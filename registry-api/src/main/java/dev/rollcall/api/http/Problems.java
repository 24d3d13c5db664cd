package dev.rollcall.api.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.admission.NameTimeoutException;
import dev.rollcall.core.admission.OwnedException;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.store.StoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.resource.NoResourceFoundException;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;

/** Turns every failure into RFC 9457 problem details. */
@Component
@Order(-2)
public final class Problems implements WebExceptionHandler {
  private static final Logger log = LoggerFactory.getLogger(Problems.class);

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Problem(
      String type, String title, int status, @Nullable String detail, @Nullable String field) {}

  @Override
  public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
    ServerHttpResponse response = exchange.getResponse();
    if (response.isCommitted() || failure instanceof AbortedException) {
      return Mono.error(failure);
    }
    Problem problem = describe(failure);
    response.setRawStatusCode(problem.status());
    if (failure instanceof ResponseStatusException refusal) {
      response.getHeaders().putAll(refusal.getHeaders());
    }
    if (problem.status() == HttpStatus.SERVICE_UNAVAILABLE.value()) {
      // Behind a load balancer, a retry can reach another replica only on a new connection.
      response.getHeaders().setConnection("close");
    }
    // Eureka clients misread an error's body, and back off for too long on Retry-After.
    if (exchange.getRequest().getPath().pathWithinApplication().value().startsWith("/eureka/")) {
      if (failure instanceof InvalidInputException) {
        log.info("Refused a Eureka request: {}", Bodies.JSON.writeValueAsString(problem.detail()));
      }
      return response.setComplete();
    }
    if (problem.status() == HttpStatus.SERVICE_UNAVAILABLE.value()) {
      response.getHeaders().set(HttpHeaders.RETRY_AFTER, "1");
    }
    response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
    return response.writeWith(
        Mono.just(response.bufferFactory().wrap(Bodies.JSON.writeValueAsBytes(problem))));
  }

  private static Problem describe(Throwable failure) {
    if (failure instanceof InvalidInputException invalid) {
      return problem(HttpStatus.BAD_REQUEST, invalid.getMessage(), invalid.field());
    }
    if (failure instanceof OwnedException) {
      return problem(HttpStatus.CONFLICT, failure.getMessage(), null);
    }
    if (failure instanceof NameTimeoutException) {
      return problem(HttpStatus.SERVICE_UNAVAILABLE, failure.getMessage() + ". Try again.", null);
    }
    if (failure instanceof StoreException store) {
      return store.kind() == StoreException.Kind.FULL
          ? problem(HttpStatus.INSUFFICIENT_STORAGE, store.getMessage(), null)
          : problem(HttpStatus.SERVICE_UNAVAILABLE, store.getMessage() + ". Try again.", null);
    }
    if (failure instanceof ResponseStatusException refusal) {
      String detail =
          refusal instanceof NoResourceFoundException || refusal.getReason() == null
              ? "There is no such route; /v1/openapi.yaml lists them"
              : refusal.getReason();
      return problem(HttpStatus.valueOf(refusal.getStatusCode().value()), detail, null);
    }
    log.error("A request failed", failure);
    return problem(HttpStatus.INTERNAL_SERVER_ERROR, "The registry's log has the cause", null);
  }

  private static Problem problem(
      HttpStatus status, @Nullable String detail, @Nullable String field) {
    return new Problem("about:blank", status.getReasonPhrase(), status.value(), detail, field);
  }
}
