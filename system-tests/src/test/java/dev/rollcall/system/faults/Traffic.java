package dev.rollcall.system.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Gateway;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Numbered GETs through the gateway, sent on time however slow the earlier ones are. */
final class Traffic implements AutoCloseable {
  private static final String MARK = "?sent=";

  private final Map<Long, String> failures = new ConcurrentSkipListMap<>();
  private final Set<Long> excused = ConcurrentHashMap.newKeySet();
  private final AtomicInteger successes = new AtomicInteger();
  private final Disposable running;

  Traffic(Gateway gateway) {
    running =
        Flux.interval(ofMillis(40))
            .onBackpressureDrop()
            .flatMap(
                tick ->
                    get(gateway.url() + "/" + Installation.SERVICES.get((int) (tick % 2)) + "/"),
                4096)
            .subscribe();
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
    assertThat(
            Maps.filterKeys(failures, sent -> !excused.contains(sent)).values().stream().limit(10))
        .as("failed GETs, beside %d successes", successes.get())
        .isEmpty();
  }

  @Override
  public void close() {
    running.dispose();
  }

  private Mono<?> get(String url) {
    long sent = System.nanoTime();
    return HttpClient.newConnection()
        .get()
        .uri(url + MARK + sent)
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
