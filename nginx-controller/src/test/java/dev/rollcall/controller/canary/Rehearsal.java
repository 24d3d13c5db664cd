package dev.rollcall.controller.canary;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.TrialShares;
import dev.rollcall.core.routes.CanaryRules;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * One service's canary under made-up traffic and time, looked at as often as the controller does.
 */
final class Rehearsal {
  private static final Duration ROUND = ofMillis(200);

  /** Its answers take from half to twice the usual time, and one in twenty ten times that. */
  record Behaviour(double errorShare, int usualMillis) {}

  private final Map<String, Instance> instances = new TreeMap<>();
  private final Map<String, Behaviour> behaviours = new HashMap<>();
  private final SplittableRandom random;
  CanaryRules rules = CanaryRules.USUAL;
  Canary canary = Canary.of("one", "pay", Instant.EPOCH);
  Instant now = Instant.EPOCH;
  int perSecond = 100;

  /** How many successes one line stands for. */
  int weight = 1;

  private Service service = new Service("pay", List.of());
  private Observation observation;

  Rehearsal(long seed) {
    random = new SplittableRandom(seed);
  }

  /** An id is its version, a dash and anything. */
  Rehearsal add(String... ids) {
    for (String id : ids) {
      add(id, Status.UP);
    }
    return this;
  }

  void add(String id, Status status) {
    Instance plain =
        Instances.of(
            "pay",
            id,
            Instances.at("pay", id).endpoint(),
            status,
            new Traits(1, null, id.split("-", 2)[0], Map.of()));
    instances.put(
        id, Instance.of(plain.key(), plain.registration(), now.plusNanos(instances.size())));
    remark();
  }

  void remove(String... ids) {
    instances.keySet().removeAll(List.of(ids));
    remark();
  }

  Rehearsal behave(String version, double errorShare, int usualMillis) {
    behaviours.put(version, new Behaviour(errorShare, usualMillis));
    return this;
  }

  Service service() {
    return service;
  }

  void changeLeader() {
    observation = null;
  }

  void run(int seconds) {
    for (int round = 0; round < 5 * seconds; round++) {
      round();
    }
  }

  /** Runs a trial to its end, and tells whether the version passed. */
  boolean passes(String version) {
    Instant giveUp = now.plus(Duration.ofHours(2));
    while (canary.verdictOn(version).isEmpty()) {
      assertThat(now).isBefore(giveUp);
      round();
    }
    return canary.hasPassed(version);
  }

  void round() {
    now = now.plus(ROUND);
    Canary.Candidate trial = canary.running().orElse(null);
    Canary next;
    if (trial == null) {
      next = new Trial(service, rules, Evidence.none(), now).after(canary);
    } else {
      if (observation == null || !observation.trial().equals(trial)) {
        observation = new Observation(trial, new Chart(now, List.of(), now), now);
      }
      serve();
      next =
          observation.look(
              canary,
              service,
              rules,
              now,
              seen -> new Trial(service, rules, seen, now).after(canary));
    }
    if (!next.equals(canary)) {
      canary = next;
      remark();
    }
  }

  private void remark() {
    service = canary.mark(new Service("pay", instances.values()));
  }

  /** Draws only the requests that a gateway would report. */
  private void serve() {
    TrialShares shares = TrialShares.of(service.behindGateway());
    double requests = perSecond / 5.0;
    serve(shares.candidates(), requests * shares.basisPoints() / TrialShares.WHOLE);
    serve(
        shares.stable(), requests * (TrialShares.WHOLE - shares.basisPoints()) / TrialShares.WHOLE);
  }

  private void serve(List<Instance> side, double requests) {
    if (side.isEmpty()) {
      return;
    }
    Instance instance = side.get(0);
    Behaviour behaviour = behaviours.getOrDefault(instance.trialVersion(), new Behaviour(0, 100));
    arrive(
        requests * behaviour.errorShare(),
        () ->
            observation.note(
                instance, new Sample(Optional.of("status 500"), 0, 1, weight, now, now)));
    arrive(
        requests * (1 - behaviour.errorShare()) / weight,
        () -> {
          double factor = (0.5 + 1.5 * random.nextDouble()) * (random.nextInt(20) == 0 ? 10 : 1);
          observation.note(
              instance,
              new Sample(
                  Optional.empty(),
                  Math.round(factor * behaviour.usualMillis()),
                  weight,
                  weight,
                  now,
                  now));
        });
  }

  /** A Poisson process. */
  private void arrive(double expected, Runnable line) {
    for (double at = random.nextExponential(); at < expected; at += random.nextExponential()) {
      line.run();
    }
  }
}
