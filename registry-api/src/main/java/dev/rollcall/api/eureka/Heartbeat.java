package dev.rollcall.api.eureka;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Status;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What a Eureka client says of itself in a heartbeat, by which a wrong record is mended. */
record Heartbeat(Optional<Status> status, OptionalLong dirtyAt) {
  /** Eureka does not let a client's own word put it out of service. */
  private static final Set<Status> BELIEVED = EnumSet.of(Status.UP, Status.DOWN, Status.STARTING);

  /**
   * Registrations of one time can arrive in the wrong order, and then UP is taken at once. A record
   * from a later clock is given the client's time, so that its next registration counts.
   */
  Instance correct(Instance stored) {
    if (!contradicts(stored)) {
      return stored;
    }
    if (dirtyAt.orElseThrow() == Extras.dirtyAt(stored) && status.orElseThrow() == Status.UP) {
      return stored.withRegistration(stored.registration().withStatus(Status.UP));
    }
    // Just before, so that a second copy of this heartbeat cannot pass for one of the same time.
    return Extras.withDirtyAt(stored, Math.min(Extras.dirtyAt(stored), dirtyAt.orElseThrow() - 1));
  }

  /**
   * Whether to answer 404, which makes the client register again. That is how the registry gets a
   * status that it lacks, replaces the bridge's copy with the client's own record, and learns of a
   * change that the client made after its last registration.
   */
  boolean mustRegisterAgain(Instance instance) {
    return (instance.effectiveStatus() == Status.UNKNOWN && !instance.hasUnknownValue())
        || Origin.isImported(instance)
        || dirtyAt.orElse(Long.MIN_VALUE) > Extras.dirtyAt(instance);
  }

  private boolean contradicts(Instance stored) {
    Status known = stored.registration().status();
    return dirtyAt.isPresent()
        && Extras.isEureka(stored)
        && !Origin.isImported(stored)
        && stored.override() == null
        && known != Status.UNKNOWN
        && status.filter(said -> BELIEVED.contains(said) && said != known).isPresent();
  }
}
