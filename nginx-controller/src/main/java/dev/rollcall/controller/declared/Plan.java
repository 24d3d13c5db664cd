package dev.rollcall.controller.declared;

import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.manifest.Declared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What must change for the catalog to hold what is declared. Does no input or output. */
final class Plan {
  /** Every record has a TTL, though nothing ends a declared instance by it. */
  private static final Lifetime LIFETIME = Lifetime.ofTtl(Limits.MAX_TTL_SECONDS);

  /** A registration to store. If it has no address, that is still to be found. */
  record Write(Declared declared, Registration registration) {}

  private final Snapshot snapshot;
  private final String installation;

  private final Map<InstanceKey, Declared> wanted = new HashMap<>();
  private final List<Write> writes = new ArrayList<>();
  private final Set<Declared> stored = new HashSet<>();
  private final Map<Declared, String> conflicts = new HashMap<>();
  private final List<Instance> removals = new ArrayList<>();

  /** Takes a test for objects that could not be read, whose instances stay as they are. */
  Plan(List<Declared> declared, Predicate<String> unread, Snapshot snapshot, String installation) {
    this.snapshot = snapshot;
    this.installation = installation;

    declared.forEach(this::consider);
    // An object's new instances come before its old ones go, so that a mistyped host loses nothing.
    Set<String> unfinished =
        writes.stream().map(write -> write.declared().object()).collect(toSet());
    snapshot
        .services()
        .instances()
        .filter(each -> each.isDeclaredBy(installation))
        .forEach(each -> review(each, unread.or(unfinished::contains)));
  }

  List<Write> writes() {
    return writes;
  }

  List<Instance> removals() {
    return removals;
  }

  /** Those that the snapshot holds as declared. */
  Set<Declared> stored() {
    return stored;
  }

  /** Those whose key belongs to something else, each with the reason. */
  Map<Declared, String> conflicts() {
    return conflicts;
  }

  private void consider(Declared declared) {
    Optional<Instance> existing = snapshot.services().instance(declared.key());
    Registration registration = registrationFor(declared, existing).orElse(null);
    if (registration == null) {
      return;
    }
    Declared rival = wanted.putIfAbsent(declared.key(), declared);
    Owner foreign =
        existing
            .flatMap(Instance::owner)
            .filter(owner -> !owner.installation().equals(installation))
            .orElse(null);
    if (rival != null) {
      conflicts.put(declared, "The " + rival.object() + " has the same service and id");
    } else if (existing.filter(each -> holds(each, declared, registration)).isPresent()) {
      stored.add(declared);
    } else if (foreign != null) {
      conflicts.put(declared, "The " + foreign + " has the same service and id");
    } else {
      writes.add(new Write(declared, registration));
    }
  }

  /** Empty if the instance should not be listed. */
  private Optional<Registration> registrationFor(Declared declared, Optional<Instance> existing) {
    Optional<Instance> same =
        existing.filter(
            each -> each.owner().filter(owner -> owner.uid().equals(declared.uid())).isPresent());
    // Only the record holds an override, or the last valid values of a pod with a fault.
    boolean worthHolding =
        declared.registration() == null || same.map(Instance::override).isPresent();
    if (!declared.ready() && !worthHolding) {
      return Optional.empty();
    }
    return Optional.ofNullable(declared.registration())
        .or(() -> same.map(last -> last.registration().withStatus(Status.UP)))
        .map(
            given ->
                given
                    .withStatus(declared.ready() ? given.status() : Status.DOWN)
                    .withAddress(knownAddress(given, existing))
                    .withLifetime(LIFETIME)
                    .withOwner(
                        new Owner(
                            declared.object(), declared.uid(), installation, declared.template())));
  }

  /** Another installation's record will do if it says the same, as when both watch one pod. */
  private boolean holds(Instance existing, Declared declared, Registration registration) {
    return existing
            .owner()
            .filter(
                owner ->
                    owner.object().equals(declared.object()) && owner.uid().equals(declared.uid()))
            .isPresent()
        && existing
            .registration()
            .equals(
                existing.isDeclaredBy(installation)
                    ? registration
                    : registration.withOwner(existing.registration().owner()));
  }

  private static @Nullable String knownAddress(Registration given, Optional<Instance> existing) {
    return existing
        .map(Instance::endpoint)
        .filter(old -> old.host().equals(given.endpoint().host()))
        .map(Endpoint::address)
        .orElse(null);
  }

  private void review(Instance own, Predicate<String> staysAnyway) {
    if (!wanted.containsKey(own.key()) && !staysAnyway.test(own.owner().orElseThrow().object())) {
      removals.add(own);
    }
  }
}
