package dev.rollcall.system.upgrade;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/**
 * Many instances that send heartbeats, and register again at a 404. Real clients take a thread
 * each, and two cores cannot carry 10,000 of them beside what is tested.
 */
final class Crowd implements AutoCloseable {
  private static final int TTL_SECONDS = 60;
  private static final Duration INTERVAL = ofSeconds(TTL_SECONDS / 2);
  private static final int CALLERS = 16;

  /** Real instances do not wait for one another, and a late heartbeat's answer waits for a post. */
  private static final int HEARTBEATS_AT_ONCE = 400;

  private final HttpClient client;
  private final int port;
  private final Disposable beating;

  /** Returns once all are registered. */
  Crowd(String registry, int size, int port) {
    this.client =
        HttpClient.create(ConnectionProvider.create("crowd", CALLERS + HEARTBEATS_AT_ONCE))
            .baseUrl(registry.replaceFirst("/$", ""))
            .responseTimeout(ofSeconds(3));
    this.port = port;
    Flux.range(0, size).flatMap(number -> register(number, 3600).retry(20), CALLERS).blockLast();
    beating =
        Flux.interval(INTERVAL.dividedBy(size))
            .onBackpressureBuffer()
            .flatMap(
                tick -> renew((int) (tick % size)).retry(20).onErrorComplete(), HEARTBEATS_AT_ONCE)
            .subscribe();
    // The long leases above let a cold registry take its time.
    Flux.range(0, size)
        .flatMap(number -> register(number, TTL_SECONDS).retry(20), CALLERS)
        .blockLast();
  }

  @Override
  public void close() {
    beating.dispose();
  }

  private Mono<Integer> renew(int number) {
    return put(path(number) + "/heartbeat", "")
        .flatMap(status -> status == 404 ? register(number, TTL_SECONDS) : Mono.just(status));
  }

  private Mono<Integer> register(int number, int ttlSeconds) {
    return put(
        path(number),
        "{\"host\": \"127.0.0.1\", \"port\": %d, \"ttlSeconds\": %d}".formatted(port, ttlSeconds));
  }

  private Mono<Integer> put(String path, String body) {
    return client
        .put()
        .uri(path)
        .send(ByteBufFlux.fromString(Mono.just(body)))
        .responseSingle((response, rest) -> rest.then(Mono.just(response.status().code())))
        .filter(status -> status < 500)
        .single();
  }

  private static String path(int number) {
    return "/v1/services/crowd-" + number / 10 + "/instances/i" + number;
  }
}
