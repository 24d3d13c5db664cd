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
}
