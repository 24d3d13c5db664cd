package dev.rollcall.core.catalog;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A registration, with what an operator ({@code override}) and the controller ({@code health},
 * {@code ejection}) add.
 *
 * @param kept the reaper's mark. It is not stored with the instance: the mirror adds it.
 * @param maintenance the entries that cover it, which the mirror adds too
 * @param trial from the mirror as well; null unless a canary holds its version back
 */
public record Instance(
    InstanceKey key,
    Registration registration,
    @Nullable Status override,
    Health health,
    @Nullable HealthFailure healthFailure,
    @Nullable Ejection ejection,
    @Nullable Kept kept,
    Instant registeredAt,
    Unknowns unknowns,
    List<Maintenance> maintenance,
    @Nullable TrialMark trial) {

  public Instance {
    unknowns = unknowns.leftBy(registration, override, health);
    healthFailure = health == Health.FAILING || health == Health.TIMING_OUT ? healthFailure : null;
    maintenance = List.copyOf(maintenance);
  }

  public static Instance of(InstanceKey key, Registration registration, Instant now) {
    return new Instance(
        key,
        registration,
        null,
        firstHealth(registration),
        null,
        null,
        null,
        now,
        Unknowns.NONE,
        List.of(),
        null);
  }

  /**
   * This instance after it registers again. The override stays, and so does the verdict unless the
   * endpoint or the health check changed. An ejection stays with the endpoint.
   */
  public Instance withRegistration(Registration next) {
    Health verdict = next.isProbedLike(registration) ? health : firstHealth(next);
    return new Instance(
        key,
        next,
        override,
        verdict,
        healthFailure,
        next.endpoint().equals(endpoint()) ? ejection : null,
        kept,
        registeredAt,
        unknowns,
        maintenance,
        trial);
  }

  public Instance withOverride(@Nullable Status next) {
    return new Instance(
        key,
        registration,
        next,
        health,
        healthFailure,
        ejection,
        kept,
        registeredAt,
        unknowns,
        maintenance,
        trial);
  }

  public Instance withHealth(Health next) {
    return withHealth(next, null);
  }

  public Instance withHealth(Health next, @Nullable HealthFailure failure) {
    return new Instance(
        key,
        registration,
        override,
        next,
        failure,
        ejection,
        kept,
        registeredAt,
        unknowns,
        maintenance,
        trial);
  }

  public Instance withEjection(@Nullable Ejection next) {
    return new Instance(
        key,
        registration,
        override,
        health,
        healthFailure,
        next,
        kept,
        registeredAt,
        unknowns,
        maintenance,
        trial);
  }

  public Instance withKept(@Nullable Kept next) {
    return Objects.equals(next, kept)
        ? this
        : new Instance(
            key,
            registration,
            override,
            health,
            healthFailure,
            ejection,
            next,
            registeredAt,
            unknowns,
            maintenance,
            trial);
  }

  public Instance withUnknowns(Unknowns next) {
    return new Instance(
        key,
        registration,
        override,
        health,
        healthFailure,
        ejection,
        kept,
        registeredAt,
        next,
        maintenance,
        trial);
  }

  public Instance withMaintenance(List<Maintenance> next) {
    return next.equals(maintenance)
        ? this
        : new Instance(
            key,
            registration,
            override,
            health,
            healthFailure,
            ejection,
            kept,
            registeredAt,
            unknowns,
            next,
            trial);
  }

  public Instance withTrial(@Nullable TrialMark next) {
    return Objects.equals(next, trial)
        ? this
        : new Instance(
            key,
            registration,
            override,
            health,
            healthFailure,
            ejection,
            kept,
            registeredAt,
            unknowns,
            maintenance,
            next);
  }

  public boolean is(TrialMark.Kind kind) {
    return trial != null && trial.kind() == kind;
  }

  /**
   * What a canary tells instances apart by: a pod's template, or else the version. May be empty.
   */
  public String trialVersion() {
    return owner().map(Owner::template).orElse(requireNonNullElse(traits().version(), ""));
  }

  /** Whether it belongs to a version in a canary's sense. A canary leaves tcp instances alone. */
  public boolean isOf(String trialVersion) {
    return endpoint().protocol() != Protocol.TCP && trialVersion().equalsIgnoreCase(trialVersion);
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
    return Optional.ofNullable(registration.owner());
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
