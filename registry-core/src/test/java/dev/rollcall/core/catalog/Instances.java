package dev.rollcall.core.catalog;

import java.time.Instant;
import java.util.Map;

/** Instances for tests. */
public final class Instances {
  private Instances() {}

  public static Instance at(String service, String id, String address, int port) {
    return of(
        service, id, new Endpoint(Scheme.HTTP, address, address, port), Status.UP, Traits.DEFAULT);
  }

  public static Instance of(
      String service, String id, Endpoint endpoint, Status status, Traits traits) {
    return Instance.of(
        new InstanceKey(service, id),
        new Registration(endpoint, Lifetime.ofTtl(10), status, traits, null, Map.of()),
        Instant.EPOCH);
  }

  public static Instance at(String service, String id) {
    return at(service, id, "10.0.0.1", 80);
  }

  /** An instance that is probed every 2 s, and fails after three failures in a row. */
  public static Instance checked(String service, String id, Health health) {
    Instance plain = at(service, id);
    return plain
        .withRegistration(
            new Registration(
                plain.endpoint(),
                Lifetime.ofTtl(10),
                Status.UP,
                Traits.DEFAULT,
                new HealthCheck("/ready", 2, 3),
                Map.of()))
        .withHealth(health);
  }
}
