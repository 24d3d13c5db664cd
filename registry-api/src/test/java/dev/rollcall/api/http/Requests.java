package dev.rollcall.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.mock.http.server.reactive.MockServerHttpRequest;
import org.springframework.mock.web.server.MockServerWebExchange;
import org.springframework.web.reactive.function.server.ServerRequest;

/** Calls routes with no server. */
public final class Requests {

  private Requests() {}

  /**
   * Makes a GET from this thread, which stands for the event loop, and checks that another does the
   * work.
   */
  public static void assertAnsweredOffTheEventLoop(RouteGroup routes, String path) {
    ServerRequest request =
        ServerRequest.create(
            MockServerWebExchange.from(MockServerHttpRequest.get(path)), List.of());

    Thread answering =
        new Router(List.of(routes))
            .answer(request)
            .orElseThrow()
            .doOnNext(response -> assertThat(response.statusCode()).isEqualTo(HttpStatus.OK))
            .map(response -> Thread.currentThread())
            .block();

    assertThat(answering).isNotNull().isNotEqualTo(Thread.currentThread());
  }
}
