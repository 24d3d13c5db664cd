package dev.rollcall.core.mirror;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/** Hands the newest value to readers and each new one to subscribers, in order. */
final class Feed<T> {
  // In order of subscription, so that caches hear of a write before the request that made it does.
  private final Set<Consumer<T>> subscribers = new LinkedHashSet<>();
  private final Queue<Consumer<T>> leaving = new ConcurrentLinkedQueue<>();
  private volatile @Nullable T latest;

  Optional<T> latest() {
    return Optional.ofNullable(latest);
  }

  /** Every write waits for this lock, so no subscriber may block, as even logging can. */
  synchronized void publish(T value) {
    latest = value;
    dropLeavers();
    List.copyOf(subscribers).forEach(subscriber -> subscriber.accept(value));
  }

  Flux<T> values() {
    return Flux.create(
        sink -> {
          Consumer<T> subscriber = sink::next;
          sink.onDispose(() -> leaving.add(subscriber));
          subscribe(subscriber);
        },
        FluxSink.OverflowStrategy.LATEST);
  }

  Mono<T> first(Predicate<T> wanted) {
    return values().filter(wanted).next();
  }

  private synchronized void subscribe(Consumer<T> subscriber) {
    subscribers.add(subscriber);
    latest().ifPresent(subscriber);
    dropLeavers();
  }

  /** Leaving takes no lock, so that a cancelled request never waits for a delivery. */
  private void dropLeavers() {
    for (var gone = leaving.poll(); gone != null; gone = leaving.poll()) {
      subscribers.remove(gone);
    }
  }
}
