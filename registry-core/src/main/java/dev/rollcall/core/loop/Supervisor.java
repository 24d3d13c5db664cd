package dev.rollcall.core.loop;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Runs every {@link Loop} of a program. The program is live while none has died and none is stuck
 * in a round for longer than the bound. A loop that fails and retries leaves it live, because a
 * restart during an outage would discard what the process remembers.
 *
 * <p>The bound is counted in ticks of the supervisor's own thread, so time for which the whole
 * process was frozen does not count.
 */
public final class Supervisor implements SmartLifecycle, AutoCloseable {

  private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration TICK = ofMillis(100);
  private static final long FREEZE_NANOS = Duration.ofSeconds(2).toNanos();

  private final long boundTicks;
  private final List<Loop> loops = new CopyOnWriteArrayList<>();
  private final List<Runnable> whileNotLive = new CopyOnWriteArrayList<>();
  private final Thread watchdog = new Thread(this::watch, "Supervising loops");
  private volatile boolean closed;
  private volatile long tickedAt = System.nanoTime();
  private volatile long thawedAt = tickedAt - FREEZE_NANOS;
  private List<String> logged = List.of();

  public Supervisor(Duration bound) {
    this.boundTicks = bound.dividedBy(TICK);
    watchdog.setDaemon(true);
  }

  /** Starts a loop at once. It runs until the program stops. */
  public synchronized void supervise(Loop loop) {
    if (loops.isEmpty()) {
      watchdog.start();
    }
    loops.add(loop);
    loop.start();
  }

  /**
   * Does nothing: each loop starts once its bean is made, so that etcd is read while Spring starts.
   */
  @Override
  public void start() {}

  public boolean isLive() {
    return failedLoops().isEmpty();
  }

  /** Whether the whole process has stood still for some seconds, until just now. */
  public boolean hasJustThawed() {
    long now = System.nanoTime();
    return now - tickedAt > FREEZE_NANOS || now - thawedAt < FREEZE_NANOS;
  }

  /** Has an action run on each tick for as long as the program is not live. */
  void whileNotLive(Runnable action) {
    whileNotLive.add(action);
  }

  @Override
  public boolean isRunning() {
    return !closed;
  }

  /** Loops stop after the web server, whose requests need them, and before any bean is closed. */
  @Override
  public int getPhase() {
    return 0;
  }

  @Override
  public void stop() {
    close();
  }

  /** Stops the newest loop first, since it may rely on the older ones. */
  @Override
  public void close() {
    closed = true;
    Lists.reverse(loops).forEach(Loop::stop);
  }

  private List<String> failedLoops() {
    return loops.stream().filter(loop -> loop.isDeadOrStuck(boundTicks)).map(Loop::name).toList();
  }

  private void watch() {
    try {
      while (!closed) {
        Uninterruptibles.sleepUninterruptibly(TICK);
        tick();
      }
    } catch (Throwable fatal) {
      // Without the watchdog, as when the heap is full, nothing would make a failed leader step
      // down.
      try {
        log.error("The supervisor cannot go on, so the process ends", fatal);
      } finally {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private void tick() {
    long now = System.nanoTime();
    thawedAt = now - tickedAt > FREEZE_NANOS ? now : thawedAt;
    tickedAt = now;
    loops.forEach(Loop::tick);
    List<String> failed = failedLoops();
    if (!failed.isEmpty()) {
      whileNotLive.forEach(Runnable::run);
    }
    if (!failed.equals(logged)) {
      if (failed.isEmpty()) {
        log.info("Every loop runs again");
      } else {
        log.error("Dead or stuck: {}. This process fails liveness, and does not lead", failed);
      }
      logged = failed;
    }
  }
}
