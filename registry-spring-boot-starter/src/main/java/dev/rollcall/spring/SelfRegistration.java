package dev.rollcall.spring;

import dev.rollcall.client.Registration;
import dev.rollcall.client.Rollcall;
import dev.rollcall.client.Status;
import java.util.Optional;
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
  private final Rollcall rollcall;
  private final SelfDescription description;
  private volatile @Nullable Registration registration;
  private volatile boolean running;
  private boolean ready;

  SelfRegistration(Rollcall rollcall, SelfDescription description) {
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
    registration().ifPresent(Registration::close);
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  private void registerIfReady() {
    if (running && ready) {
      registration = description.spec().map(rollcall::register).orElse(null);
    }
  }
}
