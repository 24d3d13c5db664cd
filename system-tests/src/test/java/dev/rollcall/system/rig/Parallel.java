package dev.rollcall.system.rig;

import java.util.function.IntConsumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** For setting up thousands of instances. */
public final class Parallel {
  private Parallel() {}

  /** Runs a task for each number in a range, many at a time. */
  public static void forEach(int from, int to, IntConsumer task) {
    Flux.range(from, to - from)
        .flatMap(
            number ->
                Mono.fromRunnable(() -> task.accept(number))
                    .subscribeOn(Schedulers.boundedElastic()),
            16)
        .blockLast();
  }
}
