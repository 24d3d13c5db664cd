package dev.rollcall.controller.health;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.probe.Outcome;
import dev.rollcall.core.probe.Probe;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which instances to probe and what to conclude. Does no input or output itself. */
final class Verdicts {
  private static final Logger log = LoggerFactory.getLogger(Verdicts.class);

  /** An instance and its probes. */
  record Target(Instance instance, CheckState state) {}

  private final Map<InstanceKey, Target> targets = new HashMap<>();
  private Services services = Services.NONE;
  private final Set<String> cutOff = new HashSet<>();

  synchronized void follow(Services next) {
    for (String name : next.changedSince(services)) {
      List<Target> found =
          next.namedOrEmpty(name).instances().stream()
              .flatMap(each -> targetOf(each).stream())
              .toList();
      services.namedOrEmpty(name).instances().forEach(each -> targets.remove(each.key()));
      found.forEach(target -> targets.put(target.instance().key(), target));
    }
    services = next;
    cutOff.removeIf(name -> next.named(name).isEmpty());
  }

  /** Takes the most overdue targets, which then count as being probed. */
  synchronized List<Target> takeDue(Instant now, int limit) {
    List<Target> due =
        targets.values().stream()
            .filter(target -> !target.state().due().isAfter(now))
            .sorted(comparing(target -> target.state().due()))
            .limit(limit)
            .toList();
    due.forEach(target -> target.state().begin());
    return due;
  }

  /** Gives the new verdict, if it differs from the recorded one. */
  synchronized Optional<Health> record(Target target, Outcome outcome, Instant began) {
    target.state().finish(outcome, began);
    String service = target.instance().key().service();
    if (outcome != Outcome.TIMED_OUT) {
      if (cutOff.remove(service)) {
        log.info("Instances of {} answer health checks again", service);
      }
    } else if (hasPassed(target.instance()) && !isAloneInSilence(target)) {
      return Optional.of(Health.TIMING_OUT)
          .filter(
              verdict ->
                  cutOff.contains(service)
                      && target.state().keepsTimingOut()
                      && verdict != target.instance().health());
    }
    Health recorded = target.instance().health();
    return Optional.of(target.state().verdict(recorded)).filter(verdict -> verdict != recorded);
  }

  /**
   * Gives the recorded verdict again if an instance now fails for another cause. That takes two
   * probes in a row, so that causes which alternate cost no writes.
   */
  synchronized Optional<Health> restate(Target target, Probe probe) {
    HealthFailure recorded = target.instance().healthFailure();
    boolean settled = target.state().repeats(probe.finding());
    return Optional.of(target.instance().health())
        .filter(health -> health == Health.FAILING && probe.outcome() != Outcome.PASSED)
        .filter(health -> settled && recorded != null && !recorded.cause().equals(probe.finding()));
  }

  synchronized int servicesCutOff() {
    return cutOff.size();
  }

  private Optional<Target> targetOf(Instance instance) {
    HealthCheck check = instance.registration().healthCheck();
    if (check == null || check.type() == Protocol.UNKNOWN || !instance.endpoint().canBeProbed()) {
      return Optional.empty();
    }
    Target old = targets.get(instance.key());
    boolean same =
        old != null && old.instance().registration().isProbedLike(instance.registration());
    return Optional.of(
        new Target(instance, same ? requireNonNull(old).state() : new CheckState(check)));
  }

  /** A timeout counts only if another passing instance has answered since the timeouts began. */
  private boolean isAloneInSilence(Target silent) {
    String service = silent.instance().key().service();
    List<CheckState> passing =
        services.named(service).stream()
            .flatMap(found -> found.instances().stream())
            .filter(Verdicts::hasPassed)
            .flatMap(instance -> Stream.ofNullable(targets.get(instance.key())))
            .map(Target::state)
            .toList();
    if (passing.stream().anyMatch(other -> other.answeredDuringSilenceOf(silent.state()))) {
      return true;
    }
    if (passing.stream().allMatch(CheckState::lastTimedOut)) {
      passing.forEach(CheckState::excuse);
      if (cutOff.add(service)) {
        log.warn(
            "Every passing instance of {} timed out together; this controller may be cut off, so"
                + " they stay routable",
            service);
      }
    }
    passing.stream().filter(other -> !other.lastTimedOut()).forEach(CheckState::hurry);
    return false;
  }

  private static boolean hasPassed(Instance instance) {
    return instance.health() == Health.PASSING || instance.health() == Health.TIMING_OUT;
  }
}
