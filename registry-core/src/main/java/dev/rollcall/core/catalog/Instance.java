package dev.rollcall.core.catalog;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A registration, with what an operator ({@code override}) and the controller ({@code health} and
 * {@code kept}) add.
 */
public record Instance(
    InstanceKey key,
    Registration registration,
    @Nullable Status override,
    Health health,
    @Nullable Kept kept,
    Instant registeredAt,
    Unknowns unknowns) {

  public Instance {
    unknowns = unknowns.leftBy(registration, override, health);
  }

  public static Instance of(InstanceKey key, Registration registration, Instant now) {
    return new Instance(
        key, registration, null, firstHealth(registration), null, now, Unknowns.NONE);
  }

  /**
   * This instance after it registers again. The override stays, and so does the verdict unless the
   * endpoint or the health check changed.
   */
  public Instance withRegistration(Registration next) {
    Health verdict = next.isProbedLike(registration) ? health : firstHealth(next);
    return new Instance(key, next, override, verdict, kept, registeredAt, unknowns);
  }

  public Instance withOverride(@Nullable Status next) {
    return new Instance(key, registration, next, health, kept, registeredAt, unknowns);
  }

  public Instance withHealth(Health next) {
    return new Instance(key, registration, override, next, kept, registeredAt, unknowns);
  }

  public Instance withKept(@Nullable Kept next) {
    return new Instance(key, registration, override, health, next, registeredAt, unknowns);
  }

  public Instance withUnknowns(Unknowns next) {
    return new Instance(key, registration, override, health, kept, registeredAt, next);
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

  /** Whether a later release gave the instance a value that this one lacks. */
  public boolean hasUnknownValue() {
    return !unknowns.values().isEmpty()
        || health == Health.UNKNOWN
        || endpoint().scheme() == Scheme.UNKNOWN;
  }

  /** Empty for an instance that registers itself. */
  public Optional<Owner> owner() {
    return Owner.in(registration.extras());
  }

  public boolean isDeclaredBy(String installation) {
    return owner().filter(owner -> owner.installation().equals(installation)).isPresent();
  }

  public Endpoint endpoint() {
    return registration.endpoint();
  }

  public Lifetime lifetime() {
    return registration.lifetime();
  }

  public Traits traits() {
    return registration.traits();
  }

  private static Health firstHealth(Registration registration) {
    return registration.healthCheck() == null ? Health.UNCHECKED : Health.PENDING;
  }
}
