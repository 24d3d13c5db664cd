package dev.rollcall.controller.guard;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.controller.health.Outcome;
import dev.rollcall.controller.health.Probe;
import dev.rollcall.controller.health.Prober;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Leases;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Carries out the guard's steps. */
@Component
final class Keeper {
  /** etcd does not answer for a lease that has ended until it has revoked it. */
  private static final Duration REPRIEVE_DEADLINE = ofSeconds(1);

  private final Leases leases;
  private final Prober prober;
  private final SteadyClock clock;
  private final Counter renewals;

  Keeper(Leases leases, Prober prober, SteadyClock clock, MeterRegistry meters) {
    this.leases = leases;
    this.prober = prober;
    this.clock = clock;
    this.renewals =
        Counter.builder("rollcall.guard.renewals")
            .description("Leases renewed on behalf of instances")
            .register(meters);
  }

  /**
   * Takes a step, and gives what it has taught, for the thread that owns the case to note.
   *
   * @param cause null if the instance is not in doubt
   */
  Mono<Consumer<Case>> take(Step step, Instance instance, @Nullable Doubt cause) {
    return switch (step) {
      case KEEP -> keep(instance.key(), requireNonNull(cause));
      case PROBE ->
          probe(instance, cause)
              .map(outcome -> subject -> subject.noteProbe(outcome, clock.instant()));
      case READ -> read(instance).map(reading -> subject -> subject.noteReading(reading));
      case DROP -> leases.drop(instance).then(Mono.empty());
      case GIVE_UP -> giveUp(instance).thenReturn(Case::noteGivenUp);
      case UNMARK -> leases.unmark(instance.key()).then(Mono.empty());
    };
  }

  /** Renews a lease, without knowing whether its instance is silent or whether it answers. */
  Mono<Consumer<Case>> reprieve(InstanceKey key, @Nullable Doubt cause) {
    Instant askedAt = clock.instant();
    return leases
        .renew(key)
        .timeout(REPRIEVE_DEADLINE)
        .doOnNext(renewed -> renewals.increment())
        .map(renewed -> clock.instant())
        .map(answeredAt -> subject -> subject.noteReprieve(cause, askedAt, answeredAt));
  }

  private Mono<Consumer<Case>> keep(InstanceKey key, Doubt cause) {
    return leases
        .keep(key, cause)
        .doOnNext(marked -> renewals.increment())
        .map(marked -> subject -> subject.noteKept(cause, marked, clock.instant()));
  }

  private Mono<Void> giveUp(Instance instance) {
    return read(instance)
        .map(reading -> reading.isOverdue(instance.lifetime().ttl()))
        .defaultIfEmpty(true)
        .flatMap(overdue -> overdue ? leases.drop(instance) : Mono.empty());
  }

  /** The kernel accepts connections for a frozen process, which only an outage can excuse. */
  private Mono<Outcome> probe(Instance instance, @Nullable Doubt cause) {
    Endpoint endpoint = instance.endpoint();
    Duration timeout = Answers.timeout(instance.lifetime().ttl());
    if (cause != null && cause.isOutage()) {
      return endpoint.isUsable() ? prober.connect(endpoint, timeout) : Mono.just(Outcome.PASSED);
    }
    if (!endpoint.canBeProbed()) {
      return Mono.just(Outcome.FAILED);
    }
    HealthCheck check = instance.registration().healthCheck();
    return check == null
        ? prober.anyReply(endpoint, timeout)
        : prober.check(endpoint, check, timeout).map(Probe::outcome);
  }

  private Mono<LastHeartbeat> read(Instance instance) {
    Instant askedAt = clock.instant();
    return leases
        .timeLeft(instance.key())
        .map(left -> LastHeartbeat.read(instance.lifetime().ttl(), left, askedAt, clock.instant()));
  }
}
