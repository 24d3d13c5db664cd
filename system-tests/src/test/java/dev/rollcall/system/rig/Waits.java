package dev.rollcall.system.rig;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Generous waits. Times are printed as figures, never asserted. */
public final class Waits {
  private Waits() {}

  public static ConditionFactory upTo(Duration limit) {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(ofMillis(20))
        .atMost(limit)
        .ignoreExceptions();
  }

  /** Returns how long it took. */
  public static Duration eventually(ThrowingRunnable assertion) {
    long began = System.nanoTime();
    Stopwatch lastTry = Stopwatch.createUnstarted();
    // Asking less often as a wait grows long, or if asking is costly, leaves the cores to what is
    // waited for.
    upTo(ofSeconds(90))
        .pollInterval(
            (count, last) ->
                ofMillis(
                    Math.min(20L * count, 250) + Math.min(3 * lastTry.elapsed().toMillis(), 1000)))
        .untilAsserted(
            () -> {
              lastTry.reset().start();
              try {
                assertion.run();
              } finally {
                lastTry.stop();
              }
            });
    return Duration.ofNanos(System.nanoTime() - began);
  }

  /**
   * Returns how long it took until the assertion held for good. Old and new nginx workers both
   * accept connections for a moment, so one answer proves nothing about a reload.
   */
  public static Duration lastingly(ThrowingRunnable assertion) {
    Duration proof = ofMillis(300);
    return timed(() -> upTo(ofSeconds(90)).during(proof).untilAsserted(assertion)).minus(proof);
  }

  /** Fails at the first moment that the assertion does not hold. */
  public static void throughout(Duration period, ThrowingRunnable assertion) {
    long end = System.nanoTime() + period.toNanos();
    await()
        .pollInSameThread()
        .pollInterval(ofMillis(200))
        .atMost(period.plusMinutes(2))
        .until(
            () -> {
              assertThatCode(assertion::run).doesNotThrowAnyException();
              return System.nanoTime() - end >= 0;
            });
  }

  public static Duration timed(Runnable action) {
    long began = System.nanoTime();
    action.run();
    return Duration.ofNanos(System.nanoTime() - began);
  }

  public static void figure(String name, Duration time) {
    System.out.printf("FIGURE %s: %d ms%n", name, time.toMillis());
  }

  public static void figure(String name, List<Duration> times) {
    List<Duration> sorted = times.stream().sorted().toList();
    System.out.printf(
        "FIGURE %s: median %d ms, p99 %d ms, worst %d ms, of %d%n",
        name,
        sorted.get(sorted.size() / 2).toMillis(),
        sorted.get((int) Math.ceil(sorted.size() * 0.99) - 1).toMillis(),
        sorted.get(sorted.size() - 1).toMillis(),
        sorted.size());
  }
}
