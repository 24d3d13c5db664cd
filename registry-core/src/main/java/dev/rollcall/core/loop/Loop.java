package dev.rollcall.core.loop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Work that is done in rounds, on a thread of its own, once the {@link Supervisor} starts it.
 *
 * <p>A round that throws a {@link RuntimeException} is logged once and tried again. Anything else
 * that it throws ends the loop for good.
 */
public final class Loop implements Looping {

  /** One round of work. */
  public interface Round {

    /** Returns the longest wait before the next round. */
    Duration run() throws InterruptedException;
  }

  private static final Logger log = LoggerFactory.getLogger(Loop.class);
  private static final Duration RETRY_DELAY = ofMillis(500);
  private static final long BETWEEN_ROUNDS = -1;

  private final Round round;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);

  /** How many of the supervisor's ticks the running round has lasted. */
  private final AtomicLong roundTicks = new AtomicLong(BETWEEN_ROUNDS);

  private volatile boolean stopped;
  private volatile boolean dead;
  private @Nullable String lastFailure;

  /** The name begins log lines, such as "Publishing failed". */
  public Loop(String name, Round round) {
    this.round = round;
    this.thread = new Thread(this::run, name);
    thread.setDaemon(true);
  }

  @Override
  public List<Loop> loops() {
    return List.of(this);
  }

  /** Asks for a round now. Requests made during a round merge into one more. */
  public void wake() {
    wakeUps.release();
  }

  /**
   * Gives the running round its full bound again. A round whose work grows with the number of
   * instances calls this after each step, so that it does not pass for stuck.
   */
  public void noteProgress() {
    roundTicks.updateAndGet(ticks -> Math.min(ticks, 0));
  }

  /** Throws what no retry will cure: an error, or a lack of heap that a library has wrapped. */
  public static void throwIfFatal(Throwable failure) {
    Throwables.throwIfInstanceOf(failure, Error.class);
    Throwables.throwIfInstanceOf(Throwables.getRootCause(failure), VirtualMachineError.class);
  }

  String name() {
    return thread.getName();
  }

  void start() {
    thread.start();
  }

  void stop() {
    stopped = true;
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, ofSeconds(5));
  }

  void tick() {
    roundTicks.updateAndGet(ticks -> ticks == BETWEEN_ROUNDS ? ticks : ticks + 1);
  }

  boolean isDeadOrStuck(long boundTicks) {
    return dead || roundTicks.get() > boundTicks;
  }

  private void run() {
    try {
      while (!stopped) {
        if (wakeUps.tryAcquire(tryRound().toMillis(), TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (Throwable fatal) {
      if (!stopped) {
        // The flag comes first, because logging fails too when the heap is full.
        dead = true;
        log.error("{} has died", name(), fatal);
      }
    }
  }

  private Duration tryRound() throws InterruptedException {
    roundTicks.set(0);
    try {
      Duration wait = round.run();
      if (lastFailure != null) {
        log.info("{} works again", name());
        lastFailure = null;
      }
      return wait;
    } catch (RuntimeException e) {
      throwIfFatal(e);
      logOnce(e);
    } finally {
      roundTicks.set(BETWEEN_ROUNDS);
    }
    // Wake-ups would cut a returned wait short, and so make a failing loop spin.
    Thread.sleep(RETRY_DELAY.toMillis());
    return Duration.ZERO;
  }

  private void logOnce(RuntimeException cause) {
    String failure = requireNonNullElse(cause.getMessage(), cause.toString());
    if (!stopped && !failure.equals(lastFailure)) {
      log.warn("{} failed, and keeps trying: {}", name(), failure);
      log.debug("The cause", cause);
    }
    lastFailure = failure;
  }
}
