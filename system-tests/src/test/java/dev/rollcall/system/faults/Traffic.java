package dev.rollcall.system.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Api;
import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;

/**
 * Numbered GETs through both pools. Some are sent on time however slow the earlier ones are. Others
 * follow a download or an upload on the same connection, which spans reloads and drains.
 */
final class Traffic implements AutoCloseable {
  private static final String MARK = "?sent=";

  private final Map<Long, String> failures = new ConcurrentSkipListMap<>();
  private final Set<Long> excused = ConcurrentHashMap.newKeySet();
  private final AtomicInteger successes = new AtomicInteger();
  private final AtomicInteger afterTransfers = new AtomicInteger();
  private final DisposableServer transfers =
      HttpServer.create()
          .host("127.0.0.1")
          .handle(
              (request, response) ->
                  request.method().equals(HttpMethod.GET)
                      ? response.sendString(slowly())
                      : request.receive().then())
          .bindNow();
  private final Disposable running;

  Traffic(Installation site) {
    site.apis().get(0).register(Installation.TRANSFERS, "a", transfers.port());
    site.apis().get(0).delete(Api.path(Installation.TRANSFERS, "none") + "?wait=50s").expect(200);
    List<String> urls =
        Stream.concat(
                Installation.SERVICES.stream().map(name -> site.gateway.url() + "/" + name + "/"),
                Stream.of(site.publicGateway.url() + "/" + Installation.PUBLIC_SERVICE + "/"))
            .toList();
    Flux<?> steady =
        Flux.interval(ofMillis(40))
            .onBackpressureDrop()
            .flatMap(tick -> get(HttpClient.newConnection(), urls.get((int) (tick % 3))), 4096);
    Flux<?> spanning =
        Flux.interval(ofMillis(300))
            .onBackpressureDrop()
            .flatMap(tick -> transferAndGet(urls.get((int) (tick % 3)), tick % 2 == 0), 4096);
    running = Flux.merge(steady, spanning).subscribe();
  }

  /** When a request was sent, as {@link System#nanoTime} gave it. */
  static long sentAt(String uri) {
    return Long.parseLong(uri.substring(uri.indexOf(MARK) + MARK.length()));
  }

  /** A request that a frozen instance took may fail. */
  void excuse(String uri) {
    excused.add(sentAt(uri));
  }

  void assertNoFailure() {
    assertThat(successes).hasValueGreaterThan(100);
    assertThat(afterTransfers).hasValueGreaterThan(10);
    assertThat(
            Maps.filterKeys(failures, sent -> !excused.contains(sent)).values().stream().limit(10))
        .as("failed GETs, beside %d successes", successes.get())
        .isEmpty();
  }

  @Override
  public void close() {
    running.dispose();
    transfers.dispose();
  }

  private static Flux<String> slowly() {
    return Flux.just("first").concatWith(Mono.just("last").delayElement(ofSeconds(6)));
  }

  private Mono<?> transferAndGet(String url, boolean download) {
    return Mono.using(
        () -> ConnectionProvider.create("caller", 1),
        connection -> {
          HttpClient caller = HttpClient.create(connection).disableRetry(true);
          String transfer = URI.create(url).resolve("/" + Installation.TRANSFERS + "/").toString();
          HttpClient.ResponseReceiver<?> request =
              download
                  ? caller.get().uri(transfer)
                  : caller.post().uri(transfer).send(ByteBufFlux.fromString(slowly()));
          return note(System.nanoTime(), transfer, request)
              .then(Mono.defer(() -> get(caller, url)))
              .doOnNext(done -> afterTransfers.incrementAndGet());
        },
        ConnectionProvider::dispose);
  }

  private Mono<?> get(HttpClient caller, String url) {
    long sent = System.nanoTime();
    return note(sent, url, caller.get().uri(url + MARK + sent));
  }

  private Mono<?> note(long sent, String url, HttpClient.ResponseReceiver<?> request) {
    return request
        .responseSingle(
            (response, body) ->
                body.asString()
                    .defaultIfEmpty("")
                    .map(text -> response.status().code() + " " + text))
        .timeout(ofSeconds(30))
        .onErrorResume(failure -> Mono.just(failure.toString()))
        .doOnNext(
            outcome -> {
              if (outcome.startsWith("200 ")) {
                successes.incrementAndGet();
              } else {
                failures.put(sent, Instant.now() + " " + url + " " + outcome);
              }
            });
  }
}
