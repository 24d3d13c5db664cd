package dev.rollcall.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Registers and sends heartbeats from one thread, so that no two of those requests overlap. */
final class HttpRegistration implements Registration {
  private static final Logger log = System.getLogger(Rollcall.class.getName());
  private static final Duration RETRY_DELAY = ofMillis(500);
  private static final Duration LONGEST_RETRY_DELAY = ofMillis(2500);

  /** How long past a drain's timeout to wait for the answer to its last request. */
  private static final Duration LAST_ANSWER = ofMillis(500);

  /** No gateway confirms for callers that look instances up, so they get this long to learn. */
  private static final Duration FOR_DIRECT_CALLERS = Duration.ofSeconds(1);

  private static final Duration LONGEST_SINGLE_WAIT = ofSeconds(5);

  private final Transport transport;
  private final InstanceSpec spec;
  private final Duration drainTimeout;
  private final Consumer<Registration> onClose;
  private final String name;
  private final String path;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);

  private final Lock registering = new ReentrantLock();
  private final Lock draining = new ReentrantLock();
  private volatile Status status;
  private volatile boolean registered;
  private volatile boolean outOfReach;
  private volatile boolean stopped;

  /** The status that the registry is known to hold. */
  private @Nullable Status stored;

  private boolean registeredOnce;
  private @Nullable String lastFailure;

  HttpRegistration(
      Transport transport,
      InstanceSpec spec,
      Duration drainTimeout,
      Consumer<Registration> onClose) {
    this.transport = transport;
    this.spec = spec;
    this.drainTimeout = drainTimeout;
    this.onClose = onClose;
    this.status = spec.status();
    this.name = spec.service() + "/" + spec.id();
    this.path =
        "/v1/services/"
            + Transport.escape(spec.service())
            + "/instances/"
            + Transport.escape(spec.id());
    this.thread = new Thread(this::keepRegistered, "rollcall-" + name);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  @Override
  public String id() {
    return spec.id();
  }

  @Override
  public boolean isRegistered() {
    return registered && !stopped;
  }

  @Override
  public boolean isRegistryOutOfReach() {
    return outOfReach;
  }

  @Override
  public void setStatus(Status next) {
    status = requireNonNull(next);
    wakeUps.release();
  }

  @Override
  public boolean drain(Duration timeout) {
    try {
      return drainBy(System.nanoTime() + timeout.toNanos());
    } catch (ExecutionException | TimeoutException e) {
      log.log(Level.WARNING, "The drain of {0} was not confirmed. {1}", name, e);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      onClose.accept(this);
    }
  }

  /** Waits for a drain that another thread has begun, since the caller may stop serving next. */
  @Override
  public void close() {
    draining.lock();
    try {
      if (!stopped) {
        drain(drainTimeout);
      }
    } finally {
      draining.unlock();
    }
  }

  /**
   * The requests are made on another thread, so that one that hangs cannot overrun the deadline.
   */
  private boolean drainBy(long deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    if (!draining.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      throw new TimeoutException("Another drain is still waiting");
    }
    try {
      stopped = true;
      wakeUps.release();
      FutureTask<Boolean> requests = new FutureTask<>(() -> stopAndDeregister(deadline));
      Thread drainer = new Thread(requests, "rollcall-drain-" + name);
      drainer.setDaemon(true);
      drainer.start();
      long earliest = System.nanoTime() + FOR_DIRECT_CALLERS.toNanos();
      boolean drained =
          requests.get(deadline + LAST_ANSWER.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
      long now = System.nanoTime();
      TimeUnit.NANOSECONDS.sleep(Math.min(earliest - now, deadline - now));
      return drained;
    } finally {
      draining.unlock();
    }
  }

  private void keepRegistered() {
    Duration interval = spec.ttl().dividedBy(2);
    Backoff retries =
        new Backoff(
            RETRY_DELAY, Collections.min(List.of(LONGEST_RETRY_DELAY, interval.dividedBy(2))));
    try {
      while (!stopped) {
        long began = System.nanoTime();
        boolean resuming = lastFailure != null;
        long wait;
        if (renew()) {
          retries.reset();
          // Clients that resume together would otherwise send every later heartbeat together.
          wait =
              (resuming ? Backoff.within(interval) : interval).toNanos()
                  - (System.nanoTime() - began);
        } else {
          wait = retries.next().toNanos();
        }
        if (wakeUps.tryAcquire(wait, TimeUnit.NANOSECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean stopAndDeregister(long deadline) throws InterruptedException {
    // A registration still in flight would land after the delete. A heartbeat can do no harm.
    registering.lockInterruptibly();
    registering.unlock();
    return deregister(deadline);
  }

  private boolean renew() throws InterruptedException {
    try {
      // The heartbeat comes first, so that the lease lives on even while a new status is refused.
      boolean known = registeredOnce && heartbeat() && stored == status;
      if (!known) {
        registerUnlessStopped();
      }
      if (lastFailure != null) {
        log.log(Level.INFO, "{0} reaches the registry again", name);
      }
      lastFailure = null;
    } catch (RuntimeException e) {
      if (!e.toString().equals(lastFailure)) {
        log.log(
            Level.WARNING,
            "Cannot keep {0} registered, and will keep trying. {1}",
            name,
            e.getMessage());
      }
      lastFailure = e.toString();
    }
    registered = lastFailure == null;
    return registered;
  }

  private boolean heartbeat() throws InterruptedException {
    // A quarter of the TTL leaves time to try another URL before the lease ends.
    Duration timeout = Collections.min(List.of(Transport.TIMEOUT, spec.ttl().dividedBy(4)));
    HttpResponse<String> response = put(path + "/heartbeat", null, timeout);
    if (response.statusCode() != 204 && response.statusCode() != 404) {
      throw Transport.refusal(response);
    }
    return response.statusCode() == 204;
  }

  private HttpResponse<String> put(String target, @Nullable Object body, Duration timeout)
      throws InterruptedException {
    try {
      HttpResponse<String> response = transport.send("PUT", target, body, timeout);
      outOfReach = false;
      return response;
    } catch (RollcallException e) {
      outOfReach = true;
      throw e;
    }
  }

  private void registerUnlessStopped() throws InterruptedException {
    registering.lockInterruptibly();
    try {
      if (!stopped) {
        register();
      }
    } finally {
      registering.unlock();
    }
  }

  private void register() throws InterruptedException {
    Status sent = status;
    stored = null;
    HttpResponse<String> response = put(path, spec.body(sent), Transport.TIMEOUT);
    if (response.statusCode() / 100 != 2) {
      throw Transport.refusal(response);
    }
    stored = sent;
    registeredOnce = true;
    log.log(Level.INFO, "Registered {0} as {1}", name, sent);
  }

  /** Waits in short spells, so that one frozen registry cannot use up the whole timeout. */
  private boolean deregister(long deadline) throws InterruptedException {
    String obstacle;
    do {
      long waitMillis =
          Math.max(
              0,
              Math.min((deadline - System.nanoTime()) / 1_000_000, LONGEST_SINGLE_WAIT.toMillis()));
      try {
        HttpResponse<String> response =
            transport.send(
                "DELETE",
                path + "?wait=" + waitMillis + "ms",
                null,
                Transport.TIMEOUT.plusMillis(waitMillis));
        if (response.statusCode() == 200) {
          log.log(Level.INFO, "Deregistered and drained {0}", name);
          return true;
        }
        obstacle = Transport.refusal(response).getMessage();
        if (response.statusCode() != 202) {
          break;
        }
      } catch (RollcallException e) {
        obstacle = e.getMessage();
        Thread.sleep(Backoff.within(RETRY_DELAY).toMillis());
      }
    } while (deadline - System.nanoTime() > 0);
    log.log(Level.WARNING, "The drain of {0} was not confirmed. {1}", name, obstacle);
    return false;
  }
}
