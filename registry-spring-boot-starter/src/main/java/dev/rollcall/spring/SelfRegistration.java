package dev.rollcall.spring;

import dev.rollcall.client.Registration;
import dev.rollcall.client.Rollcall;
import dev.rollcall.client.Status;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;

/**
 * This application's own registration. It begins when the application is first ready and follows
 * its readiness. Having the highest phase, it drains before the web server's graceful shutdown
 * begins.
 */
public final class SelfRegistration
    implements SmartLifecycle, ApplicationListener<AvailabilityChangeEvent<ReadinessState>> {
  private static final Log log = LogFactory.getLog(SelfRegistration.class);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  private final Rollcall rollcall;
  private final Duration drainTimeout;
  private final SelfDescription description;
  private volatile @Nullable Registration registration;
  private volatile boolean running;
  private boolean ready;

  SelfRegistration(Rollcall rollcall, SelfDescription description, Duration drainTimeout) {
    this.drainTimeout = drainTimeout;
    this.rollcall = rollcall;
    this.description = description;
  }

  /** The registration, once the application has been ready. */
  public Optional<Registration> registration() {
    return Optional.ofNullable(registration);
  }

  @Override
  public synchronized void onApplicationEvent(AvailabilityChangeEvent<ReadinessState> event) {
    ready = event.getState() == ReadinessState.ACCEPTING_TRAFFIC;
    if (registration != null) {
      registration.setStatus(ready ? Status.UP : Status.OUT_OF_SERVICE);
    } else {
      registerIfReady();
    }
  }

  @Override
  public synchronized void start() {
    running = true;
    registration = null;
    registerIfReady();
  }

  @Override
  public synchronized void stop() {
    running = false;
    // The client logs this too, but java.util.logging has shut down by now.
    registration()
        .ifPresent(
            own -> {
              if (own.drain(drainTimeout)) {
                log.info("Deregistered and drained " + own.id());
              } else {
                log.warn("Stopping although the registry did not confirm the drain of " + own.id());
              }
            });
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /**
   * Registers as STARTING, and waits until the registry accepts that or the application stops.
   *
   * @param throughOutages whether to go on waiting if the registry is out of reach
   */
  void awaitFirstRegistration(boolean throughOutages) {
    Registration own = registerAsStarting();
    if (own != null) {
      log.info("Staying unready until the registry accepts " + own.id());
    }
    while (own != null
        && running
        && !own.isRegistered()
        && (throughOutages || !own.isRegistryOutOfReach())
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
  }

  private synchronized @Nullable Registration registerAsStarting() {
    if (running && registration == null) {
      register(Status.STARTING);
    }
    return registration;
  }

  private void registerIfReady() {
    if (running && ready) {
      register(Status.UP);
    }
  }

  private void register(Status status) {
    registration = description.spec(status).map(rollcall::register).orElse(null);
  }
}
