package dev.rollcall.core.reaper;

import static java.util.Comparator.comparing;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.lease.Lease;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the silent instances whose address and port a newer one has taken. */
final class Addresses {
  private record Place(@Nullable String address, int port) {}

  private final Map<Place, Lease> newestHeard = new HashMap<>();
  private final Instant now;

  Addresses(List<Lease> leases, Instant now) {
    this.now = now;
    for (Lease lease : leases) {
      if (!lease.isSilent(now) && lease.instance().endpoint().isUsable()) {
        newestHeard.merge(placeOf(lease), lease, BinaryOperator.maxBy(comparing(Lease::placedAt)));
      }
    }
  }

  /**
   * One process can register several instances, and after a cut they resume in any order. So only a
   * newcomer counts at once, and any other when the silent one has had its time to resume.
   */
  boolean isTakenFrom(Lease silent) {
    Lease other = newestHeard.get(placeOf(silent));
    if (other == null || !other.placedAt().isAfter(silent.placedAt())) {
      return false;
    }
    return (other.placedAt().isAfter(silent.renewedAt())
            && other.steadySince().equals(other.placedAt()))
        || (other.renewedAt().isAfter(silent.silentFrom())
            && now.isAfter(other.steadySince().plus(silent.instance().lifetime().timeToResume())));
  }

  private static Place placeOf(Lease lease) {
    Endpoint endpoint = lease.instance().endpoint();
    return new Place(endpoint.address(), endpoint.port());
  }
}
