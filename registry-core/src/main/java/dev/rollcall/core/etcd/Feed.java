package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Snapshot;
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

/** Hands the newest snapshot to readers and each new one to subscribers, in order. */
final class Feed {

  // In order of subscription, so that caches hear of a write before the request that made it does.
  private final Set<Consumer<Snapshot>> subscribers = new LinkedHashSet<>();
  private final Queue<Consumer<Snapshot>> leaving = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Snapshot latest;

  Optional<Snapshot> latest() {
    return Optional.ofNullable(latest);
  }

  /** Every write waits for this lock, so no subscriber may block, as even logging can. */
  synchronized void publish(Snapshot snapshot) {
    latest = snapshot;
    dropLeavers();
    List.copyOf(subscribers).forEach(subscriber -> subscriber.accept(snapshot));
  }

  Flux<Snapshot> snapshots() {
    return Flux.create(
        sink -> {
          Consumer<Snapshot> subscriber = sink::next;
          sink.onDispose(() -> leaving.add(subscriber));
          subscribe(subscriber);
        },
        FluxSink.OverflowStrategy.LATEST);
  }

  Mono<Snapshot> first(Predicate<Snapshot> wanted) {
    return snapshots().filter(wanted).next();
  }

  private synchronized void subscribe(Consumer<Snapshot> subscriber) {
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
