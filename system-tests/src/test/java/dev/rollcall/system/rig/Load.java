package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpMethod;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufMono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Steady GETs and POSTs from keep-alive callers that never retry, so that no failure can hide. */
public final class Load implements AutoCloseable {
  private static final int CALLERS = 4;

  private final ConnectionProvider pool = ConnectionProvider.create("load", CALLERS);
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final AtomicInteger successes = new AtomicInteger();
  private final Disposable running;

  public Load(String url) {
    this(url, HttpMethod.POST, true);
  }

  private Load(String url, HttpMethod second, boolean keepAlive) {
    HttpClient client =
        HttpClient.create(pool)
            .keepAlive(keepAlive)
            .disableRetry(true)
            .responseTimeout(ofSeconds(30));
    running =
        Flux.range(0, CALLERS)
            .flatMap(
                caller ->
                    call(client, caller % 2 == 0 ? HttpMethod.GET : second, url)
                        .then(Mono.delay(ofMillis(Scale.of(60, 20))))
                        .repeat())
            .subscribe();
  }

  public static Load getsOnly(String url) {
    return new Load(url, HttpMethod.GET, true);
  }

  static Load withoutKeepAlive(String url) {
    return new Load(url, HttpMethod.POST, false);
  }

  /** One GET on a connection of its own. */
  public static Http.Reply once(String url, String... headers) {
    return HttpClient.newConnection()
        .headers(
            all ->
                IntStream.range(0, headers.length / 2)
                    .forEach(i -> all.set(headers[2 * i], headers[2 * i + 1])))
        .get()
        .uri(url)
        .responseSingle(
            (response, body) ->
                body.asString()
                    .defaultIfEmpty("")
                    .map(text -> new Http.Reply(response.status().code(), null, text)))
        .block(ofSeconds(15));
  }

  /** Waits for more requests to finish, and checks that none has failed since the start. */
  public void assertNoFailure() {
    int before = successes.get();
    eventually(() -> assertThat(successes.get() + failures.size()).isGreaterThan(before + 20));
    assertThat(failures).as("failures beside %d successes", successes.get()).isEmpty();
  }

  @Override
  public void close() {
    running.dispose();
    pool.dispose();
  }

  private Mono<Void> call(HttpClient client, HttpMethod method, String url) {
    return client
        .request(method)
        .uri(url)
        // A Mono goes out with the headers, in one write. nginx closes the connection with no
        // notice if an instance answers before the body has arrived.
        .send(ByteBufMono.fromString(Mono.just(method.equals(HttpMethod.POST) ? "{}" : "")))
        .responseSingle(
            (response, body) ->
                body.asString()
                    .defaultIfEmpty("")
                    .map(text -> response.status().code() + " " + text))
        .onErrorResume(failure -> Mono.just(failure.toString()))
        .doOnNext(
            outcome -> {
              if (outcome.startsWith("200 ")) {
                successes.incrementAndGet();
              } else {
                failures.add(Instant.now() + " " + method + " " + outcome);
              }
            })
        .then();
  }
}
