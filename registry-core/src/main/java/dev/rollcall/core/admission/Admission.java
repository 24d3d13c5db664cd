package dev.rollcall.core.admission;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.store.StoreException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Resolves and checks addresses, and holds the catalog to its size. */
public final class Admission {

  private final Catalog catalog;
  private final Registry registry;
  private final Addresses addresses;
  private final Supplier<ReservedPorts> reserved;
  private final int maxInstances;

  Admission(
      Catalog catalog,
      Registry registry,
      AdmissionSettings settings,
      Supplier<ReservedPorts> reserved) {
    this.reserved = reserved;
    this.catalog = catalog;
    this.registry = registry;
    this.addresses = new Addresses(settings);
    this.maxInstances = settings.maxInstances();
  }

  /**
   * Gives the IP literal for a host. Fails with an {@link InvalidInputException} that says why
   * there is none, or with a {@link NameTimeoutException}.
   */
  public Mono<String> address(String host) {
    return addresses.of(host);
  }

  /** Throws an {@link InvalidInputException} if the gateway would lead to infrastructure there. */
  void requireUnreserved(Endpoint endpoint) {
    reserved
        .get()
        .serverAt(endpoint)
        .ifPresent(
            server -> {
              throw new InvalidInputException(
                  "port",
                  "%d at %s is %s, which the gateway must not expose; register the instance's own"
                      .formatted(endpoint.port(), endpoint.host(), server));
            });
  }

  /** Gives another address for an endpoint if its host name no longer leads to the one it has. */
  Mono<String> newAddress(String host, @Nullable String current) {
    return addresses
        .allOf(host)
        .filter(all -> current == null || !all.contains(current))
        .map(all -> all.get(0));
  }

  /**
   * Throws an {@link OwnedException} for a declared instance, which only its owner removes or
   * edits.
   */
  public void requireUnowned(InstanceKey key) {
    catalog
        .snapshot()
        .services()
        .instance(key)
        .flatMap(Instance::owner)
        .ifPresent(
            owner -> {
              throw new OwnedException(key, owner);
            });
  }

  /**
   * As {@link Registry#register}, but refuses a reserved port, and a new instance when the catalog
   * is full. It leaves a declared one to its installation.
   */
  public Mono<Registry.Registered> register(
      InstanceKey key, Function<Optional<Instance>, Instance> merge) {
    return registry.register(
        key,
        existing -> {
          if (existing.isEmpty()) {
            FixedRules.check(key);
          }
          if (existing.isEmpty() && catalog.snapshot().services().instanceCount() >= maxInstances) {
            throw new StoreException(
                StoreException.Kind.FULL,
                "The registry holds its limit of "
                    + maxInstances
                    + " instances (rollcall.admission.max-instances)",
                null);
          }
          Instance next = merge.apply(existing);
          requireUnreserved(next.endpoint());
          HealthCheck check = next.registration().healthCheck();
          if (check != null) {
            requireUnreserved(check.targetOn(next.endpoint()));
          }
          Owner owner = existing.flatMap(Instance::owner).orElse(null);
          if (owner != null && !next.isDeclaredBy(owner.installation())) {
            throw new OwnedException(key, owner);
          }
          return next;
        });
  }
}
