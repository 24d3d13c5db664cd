package dev.rollcall.core.work;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a task again and again on its own thread. A failure is logged once and tried again soon. */
public final class Worker implements AutoCloseable {
  /** One round of work. */
  public interface Task {
    /** Returns the longest wait before the next round. */
    Duration run() throws InterruptedException;
  }

  private static final Logger log = LoggerFactory.getLogger(Worker.class);
  private static final Duration RETRY_DELAY = ofMillis(500);

  private final Task task;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile boolean closed;
  private @Nullable String lastFailure;

  public Worker(String name, Task task) {
    this.task = task;
    this.thread = new Thread(this::loop, name);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  /** Asks for a round now. Requests made during a round merge into one more. */
  public void wake() {
    wakeUps.release();
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, ofSeconds(5));
  }

  private void loop() {
    try {
      while (!closed) {
        if (wakeUps.tryAcquire(round().toMillis(), TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration round() throws InterruptedException {
    try {
      Duration wait = task.run();
      if (lastFailure != null) {
        log.info("{} works again", thread.getName());
        lastFailure = null;
      }
      return wait;
    } catch (RuntimeException e) {
      String failure = requireNonNullElse(e.getMessage(), e.toString());
      if (!closed && !failure.equals(lastFailure)) {
        log.warn("{} failed, and keeps trying: {}", thread.getName(), failure);
        log.debug("The cause", e);
      }
      lastFailure = failure;
      Thread.sleep(RETRY_DELAY.toMillis());
      return Duration.ZERO;
    }
  }
}
