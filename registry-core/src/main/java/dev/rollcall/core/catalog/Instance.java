package dev.rollcall.core.catalog;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A registration, with what an operator ({@code override}) and the controller ({@code health}) add.
 */
public record Instance(
    InstanceKey key,
    Registration registration,
    @Nullable Status override,
    Health health,
    Instant registeredAt) {

  public static Instance of(InstanceKey key, Registration registration, Instant now) {
    return new Instance(key, registration, null, firstHealth(registration), now);
  }

  /**
   * This instance after it registers again: the override stays, and so does a verdict that holds.
   */
  public Instance withRegistration(Registration next) {
    Health kept = next.isProbedLike(registration) ? health : firstHealth(next);
    return new Instance(key, next, override, kept, registeredAt);
  }

  public Instance withOverride(@Nullable Status next) {
    return new Instance(key, registration, next, health, registeredAt);
  }

  public Instance withHealth(Health next) {
    return new Instance(key, registration, override, next, registeredAt);
  }

  /**
   * The status that counts. An override cannot send traffic to an instance that says it is unfit.
   */
  public Status effectiveStatus() {
    return switch (registration.status()) {
      case DOWN, STARTING, UNKNOWN -> registration.status();
      case UP, OUT_OF_SERVICE -> requireNonNullElse(override, registration.status());
    };
  }

  public Endpoint endpoint() {
    return registration.endpoint();
  }

  public Traits traits() {
    return registration.traits();
  }

  private static Health firstHealth(Registration registration) {
    return registration.healthCheck() == null ? Health.UNCHECKED : Health.PENDING;
  }
}
