package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Looks a service up again and again, and notes each answer that is not the full list. */
public final class Lookups implements AutoCloseable {

  private final Queue<String> faults = new ConcurrentLinkedQueue<>();
  private final AtomicInteger answers = new AtomicInteger();
  private final Disposable running;

  public Lookups(Api api, String service, int expected) {
    running =
        Mono.fromCallable(() -> attempt(api, service, expected))
            .subscribeOn(Schedulers.boundedElastic())
            .doOnNext(
                fault -> {
                  fault.ifPresent(text -> faults.add(Instant.now() + " " + text));
                  answers.incrementAndGet();
                })
            .then(Mono.delay(ofMillis(250)))
            .repeat()
            .subscribe();
  }

  /** Waits for one more lookup, and checks that each since the start gave every instance. */
  public void assertNoGap() {
    int before = answers.get();
    eventually(() -> assertThat(answers).hasValueGreaterThan(before));
    assertThat(faults).as("lookups that failed or missed a live instance").isEmpty();
  }

  @Override
  public void close() {
    running.dispose();
  }

  private static Optional<String> attempt(Api api, String service, int expected) {
    try {
      int count = api.ids(service).size();
      return count == expected ? Optional.empty() : Optional.of(count + " instances");
    } catch (RuntimeException | AssertionError e) {
      return Optional.of(e.toString());
    }
  }
}
