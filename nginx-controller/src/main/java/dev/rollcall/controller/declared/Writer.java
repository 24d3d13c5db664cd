package dev.rollcall.controller.declared;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.store.StoreException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Carries out plans in the background, so that a slow name lookup holds up no other instance. */
final class Writer {
  private static final Logger log = LoggerFactory.getLogger(Writer.class);
  private static final int CONCURRENCY = 64;
  private static final Duration RETRY_DELAY = ofSeconds(2);

  private final Admission admission;
  private final Registry registry;
  private final Clock clock;
  private final Runnable onFinished;
  private final Set<InstanceKey> busy = ConcurrentHashMap.newKeySet();
  private final Map<Declared, String> refusals = new ConcurrentHashMap<>();

  Writer(Admission admission, Registry registry, Clock clock, Runnable onFinished) {
    this.admission = admission;
    this.registry = registry;
    this.clock = clock;
    this.onFinished = onFinished;
  }

  /** Why the last try failed, for each of the last plan's writes that admission has refused. */
  Map<Declared, String> refusals() {
    return refusals;
  }

  /** Skips each instance on which work is under way. A later plan has whatever is left. */
  void begin(Plan plan) {
    refusals.keySet().retainAll(plan.writes().stream().map(Plan.Write::declared).collect(toSet()));
    List<Mono<?>> steps = new ArrayList<>();
    plan.removals().forEach(each -> add(steps, each.key(), () -> registry.undeclare(each)));
    plan.writes().forEach(each -> add(steps, each.declared().key(), () -> store(each)));
    Flux.fromIterable(steps).flatMap(step -> step, CONCURRENCY).subscribe();
  }

  private void add(List<Mono<?>> steps, InstanceKey key, Supplier<Mono<?>> step) {
    if (busy.add(key)) {
      steps.add(
          Mono.defer(step)
              .then(Mono.fromRunnable(() -> finish(key)))
              .doOnError(
                  failure -> {
                    log.debug("Cannot write {}", key, failure);
                    Mono.delay(RETRY_DELAY).subscribe(due -> finish(key));
                  })
              .onErrorComplete());
    }
  }

  private void finish(InstanceKey key) {
    busy.remove(key);
    onFinished.run();
  }

  private Mono<?> store(Plan.Write write) {
    Declared declared = write.declared();
    Endpoint endpoint = write.registration().endpoint();
    return admission
        .address(requireNonNullElse(endpoint.address(), endpoint.host()))
        .map(write.registration()::withAddress)
        .flatMap(
            next -> admission.register(declared.key(), existing -> merge(existing, declared, next)))
        .doOnError(
            Writer::isRefusal,
            refusal -> refusals.put(declared, String.valueOf(refusal.getMessage())));
  }

  /** An override stays, unless it was set on an earlier pod of the same name. */
  private Instance merge(Optional<Instance> existing, Declared declared, Registration next) {
    return existing
        .filter(old -> old.owner().map(owner -> owner.uid().equals(declared.uid())).orElse(true))
        .map(old -> old.withRegistration(next))
        .orElseGet(() -> Instance.of(declared.key(), next, clock.instant()));
  }

  private static boolean isRefusal(Throwable failure) {
    return !(failure instanceof StoreException store
        && store.kind() == StoreException.Kind.UNAVAILABLE);
  }
}
