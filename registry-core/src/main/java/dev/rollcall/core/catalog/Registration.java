package dev.rollcall.core.catalog;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Everything an instance says about itself.
 *
 * @param extras the fields of another protocol
 * @param owner null for an instance that registers itself
 */
public record Registration(
    Endpoint endpoint,
    Lifetime lifetime,
    Status status,
    Traits traits,
    @Nullable HealthCheck healthCheck,
    Map<String, String> extras,
    @Nullable Owner owner) {

  public Registration {
    extras = Map.copyOf(extras);
  }

  public Registration(
      Endpoint endpoint,
      Lifetime lifetime,
      Status status,
      Traits traits,
      @Nullable HealthCheck healthCheck,
      Map<String, String> extras) {
    this(endpoint, lifetime, status, traits, healthCheck, extras, null);
  }

  public Registration withOwner(@Nullable Owner next) {
    return new Registration(endpoint, lifetime, status, traits, healthCheck, extras, next);
  }

  public Registration withAddress(@Nullable String next) {
    return withEndpoint(endpoint.withAddress(next));
  }

  public Registration withEndpoint(Endpoint next) {
    return new Registration(next, lifetime, status, traits, healthCheck, extras, owner);
  }

  public Registration withLifetime(Lifetime next) {
    return new Registration(endpoint, next, status, traits, healthCheck, extras, owner);
  }

  public Registration withStatus(Status next) {
    return new Registration(endpoint, lifetime, next, traits, healthCheck, extras, owner);
  }

  public Registration withTraits(Traits next) {
    return new Registration(endpoint, lifetime, status, next, healthCheck, extras, owner);
  }

  public Registration withExtras(Map<String, String> next) {
    return new Registration(endpoint, lifetime, status, traits, healthCheck, next, owner);
  }

  /** Whether a verdict on the other registration's health also holds for this one. */
  public boolean isProbedLike(Registration other) {
    return endpoint.equals(other.endpoint) && Objects.equals(healthCheck, other.healthCheck);
  }
}
