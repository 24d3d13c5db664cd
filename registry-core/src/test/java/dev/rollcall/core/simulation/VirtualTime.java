package dev.rollcall.core.simulation;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** Runs tasks in the order of their times, on the caller's thread and without waiting. */
final class VirtualTime {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private record Task(long at, long number, Runnable action) implements Comparable<Task> {
    @Override
    public int compareTo(Task other) {
      return at == other.at ? Long.compare(number, other.number) : Long.compare(at, other.at);
    }
  }

  final ManualClock clock = new ManualClock();
  private final Queue<Task> tasks = new PriorityQueue<>();
  private long millis;
  private long count;

  VirtualTime() {
    clock.advance(Duration.between(Instant.EPOCH, START));
  }

  long millis() {
    return millis;
  }

  void after(long delay, Runnable action) {
    tasks.add(new Task(millis + Math.max(0, delay), count++, action));
  }

  void run(long duration) {
    long end = millis + duration;
    while (!tasks.isEmpty() && tasks.peek().at() <= end) {
      Task next = tasks.remove();
      moveTo(next.at());
      next.action().run();
    }
    moveTo(end);
  }

  /** Runs until an operation has ended, and gives its result. */
  <T> T await(Mono<T> operation) {
    CompletableFuture<T> result = operation.toFuture();
    while (!result.isDone()) {
      run(1);
    }
    return Mono.fromFuture(result).block();
  }

  private void moveTo(long time) {
    clock.advance(ofMillis(time - millis));
    millis = time;
  }
}
