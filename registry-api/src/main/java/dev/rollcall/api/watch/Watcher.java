package dev.rollcall.api.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.api.http.Delivery;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Sends one watch stream its events, each when the caller has read the last. */
final class Watcher {
  private static final Duration COMMENT_INTERVAL = ofSeconds(10);
  private static final List<byte[]> COMMENT = List.of(": still here\n\n".getBytes(UTF_8));

  private final WatchStream stream;
  private final Delivery delivery;
  private final SteadyClock clock;
  private volatile Sinks.Empty<Void> news = Sinks.empty();
  private volatile boolean ended;
  private Instant lastSent;

  Watcher(WatchStream stream, Delivery delivery, SteadyClock clock) {
    this.stream = stream;
    this.delivery = delivery;
    this.clock = clock;
    this.lastSent = clock.instant();
  }

  void see(Snapshot snapshot) {
    if (stream.note(snapshot)) {
      news.tryEmitEmpty();
    }
  }

  /** Writes the response's body until the watcher has ended or gone. */
  Mono<Void> run() {
    // Encoding a list is kept off the event loop.
    return Mono.defer(this::nextEvent)
        .subscribeOn(Schedulers.parallel())
        .doOnNext(event -> lastSent = clock.instant())
        .flatMap(delivery::send)
        .repeat(() -> !ended)
        .then();
  }

  void end() {
    ended = true;
    delivery.stop();
    news.tryEmitEmpty();
  }

  /** Empty if the watcher had to wait for news, and then it is asked again. */
  private Mono<List<byte[]>> nextEvent() {
    Sinks.Empty<Void> awaited = Sinks.empty();
    news = awaited;
    List<byte[]> next = stream.nextEvent();
    if (!next.isEmpty()) {
      return Mono.just(next);
    }
    Duration untilComment = Duration.between(clock.instant(), lastSent.plus(COMMENT_INTERVAL));
    return ended
        ? Mono.empty()
        : awaited
            .asMono()
            .then(Mono.<List<byte[]>>empty())
            .timeout(Comparators.max(untilComment, Duration.ZERO), Mono.just(COMMENT));
  }
}
