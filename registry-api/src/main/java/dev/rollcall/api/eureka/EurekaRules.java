package dev.rollcall.api.eureka;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** How Eureka's operations change an instance. */
final class EurekaRules {
  private EurekaRules() {}

  static Instance register(
      Optional<Instance> existing, Submission submission, Registration given, Instant now) {
    Instance fresh =
        Instance.of(submission.key(), given, now).withOverride(submission.override().orElse(null));
    Instance old =
        existing.filter(each -> Extras.isEureka(each) && !Origin.isImported(each)).orElse(null);
    if (old == null) {
      return existing.map(Instance::override).map(fresh::withOverride).orElse(fresh);
    }
    // A process at another place has another clock, so its time says nothing about the order.
    if (Extras.dirtyAt(old) > Extras.dirtyAt(fresh) && isSamePlace(old, fresh)) {
      return old;
    }
    Status override = old.override() != null ? old.override() : fresh.override();
    // On Eureka, only an override takes an instance from UP to OUT_OF_SERVICE.
    boolean keepsStatus =
        override == null && isRunning(given.status()) && old.effectiveStatus() == Status.UP;
    return old.withRegistration(keepsStatus ? given.withStatus(old.effectiveStatus()) : given)
        .withOverride(override);
  }

  static Instance setOverride(Instance instance, Status status, OptionalLong dirtyAt) {
    // Without a stored OUT_OF_SERVICE, the client's next registration could put it back.
    if (instance.effectiveStatus() == status && status != Status.OUT_OF_SERVICE) {
      return instance;
    }
    // On Eureka, an override also replaces a reported DOWN or STARTING, until the next
    // registration.
    boolean replaces = Extras.isEureka(instance) && !isRunning(instance.registration().status());
    Instance next =
        replaces
            ? instance.withRegistration(instance.registration().withStatus(Status.UP))
            : instance;
    return touch(next.withOverride(status), dirtyAt);
  }

  /** With no status given it stores UNKNOWN, which makes the client register its true status. */
  static Instance removeOverride(Instance instance, Optional<Status> status, OptionalLong dirtyAt) {
    if (instance.override() == null || !Extras.isEureka(instance)) {
      return instance.withOverride(null);
    }
    return touch(
        instance
            .withRegistration(instance.registration().withStatus(status.orElse(Status.UNKNOWN)))
            .withOverride(null),
        dirtyAt);
  }

  static Instance mergeMetadata(Instance instance, Map<String, String> entries) {
    Traits old = instance.traits();
    Map<String, String> metadata = new HashMap<>(old.metadata());
    metadata.putAll(entries);
    Registration registration = instance.registration();
    return instance.withRegistration(
        Extras.isEureka(instance)
            ? registration
                .withTraits(Submission.traits(metadata))
                .withEndpoint(instance.endpoint().withTlsName(Submission.tlsName(metadata)))
            : registration.withTraits(
                new Traits(old.weight(), old.zone(), old.version(), metadata)));
  }

  private static Instance touch(Instance instance, OptionalLong dirtyAt) {
    if (!Extras.isEureka(instance) || dirtyAt.orElse(Long.MIN_VALUE) <= Extras.dirtyAt(instance)) {
      return instance;
    }
    return Extras.withDirtyAt(instance, dirtyAt.orElseThrow());
  }

  private static boolean isSamePlace(Instance one, Instance other) {
    return one.endpoint().port() == other.endpoint().port()
        && one.endpoint().host().equals(other.endpoint().host())
        && Objects.equals(
            one.registration().extras().get(Extras.IP_ADDRESS),
            other.registration().extras().get(Extras.IP_ADDRESS));
  }

  private static boolean isRunning(Status status) {
    return status == Status.UP || status == Status.OUT_OF_SERVICE;
  }
}
