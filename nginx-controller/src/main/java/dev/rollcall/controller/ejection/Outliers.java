package dev.rollcall.controller.ejection;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Ejection;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides which instances to eject. Does no input or output itself. */
final class Outliers {
  private static final Duration MAX_LENGTH = ofMinutes(5);

  /** A shorter streak may be chance, or an outage that has yet to show at the siblings. */
  private static final Duration PATIENCE = ofSeconds(1);

  /** After this, a failure says nothing of how an instance is now. */
  private static final Duration RECENT = ofSeconds(10);

  /** How long tallies, and ejections that have ended, are remembered. */
  private static final Duration MEMORY = ofMinutes(10);

  /** An instance, and the mark to give it; none to end its ejection. */
  record Decision(Instance instance, Optional<Ejection> mark) {}

  private record Past(Ejection mark, Instant at) {}

  private final Map<InstanceKey, Tally> tallies = new HashMap<>();
  private final Set<InstanceKey> suspects = new HashSet<>();
  private final Map<InstanceKey, Past> past = new HashMap<>();
  private final Set<String> withEjections = new HashSet<>();
  private final Duration firstLength;
  private final Supplier<String> installation;
  private Services seen = Services.NONE;
  private Instant forgottenAt = Instant.EPOCH;

  Outliers(Duration firstLength, Supplier<String> installation) {
    this.firstLength = firstLength;
    this.installation = installation;
  }

  synchronized void note(InstanceKey key, Sample sample) {
    Past last = past.get(key);
    // Tries from before the gateways heard of an ejection can end after it has.
    if (last == null || sample.began().isAfter(last.at().plus(firstLength.dividedBy(6)))) {
      Tally next = tallies.getOrDefault(key, Tally.NONE).after(sample);
      tallies.put(key, next);
      if (next.sickness().isPresent()) {
        suspects.add(key);
      }
    }
  }

  /** Is told of each ejection once it is stored. */
  synchronized void ejected(InstanceKey key, Ejection mark, Instant now) {
    past.put(key, new Past(mark, now));
    tallies.remove(key);
  }

  /** The services of which there may be something to decide. */
  synchronized List<Service> inQuestion(Services services, Instant now) {
    forget(now);
    suspects.removeIf(key -> sickness(key, now).isEmpty());
    for (String name : services.changedSince(seen)) {
      withEjections.remove(name);
      if (services
          .named(name)
          .filter(found -> found.instances().stream().anyMatch(this::isOwn))
          .isPresent()) {
        withEjections.add(name);
      }
    }
    seen = services;
    return Stream.concat(suspects.stream().map(InstanceKey::service), withEjections.stream())
        .distinct()
        .flatMap(name -> services.named(name).stream())
        .toList();
  }

  /**
   * Decides for one service.
   *
   * @param ways the policy of each way in to it, its defaults first
   * @param timeOfDay for the marks
   */
  synchronized List<Decision> decide(
      Service service, List<Policy> ways, Instant now, Instant timeOfDay) {
    boolean ejects = ways.get(0).ejects();
    List<Decision> decisions = new ArrayList<>();
    Service state = service;
    for (Instance each : service.instances()) {
      if (isOwn(each)) {
        Service back = with(state, each.withEjection(null));
        if (!ejects || deadEnds(state, ways) > deadEnds(back, ways)) {
          decisions.add(new Decision(each, Optional.empty()));
          state = back;
        }
      }
    }
    for (Instance each : ejects ? outliers(service, now) : List.<Instance>of()) {
      if (state.roomToEject() > 0) {
        Ejection mark = markFor(each.key(), sickness(each.key(), now).orElseThrow(), timeOfDay);
        Service out = with(state, each.withEjection(mark));
        if (deadEnds(out, ways) <= deadEnds(state, ways)) {
          decisions.add(new Decision(each, Optional.of(mark)));
          state = out;
        }
      }
    }
    return decisions;
  }

  /** Those that have been failing while a sibling that is well has answered, the worst first. */
  private List<Instance> outliers(Service service, Instant now) {
    List<Tally> well =
        service.ejectable().stream().map(each -> tally(each.key())).filter(Tally::isWell).toList();
    return service.ejectable().stream()
        .filter(
            each ->
                sickness(each.key(), now)
                    .filter(streak -> well.stream().anyMatch(sibling -> sibling.outdid(streak)))
                    .filter(streak -> !now.isBefore(streak.first().ended().plus(PATIENCE)))
                    .isPresent())
        .sorted(comparing(each -> -tally(each.key()).share()))
        .toList();
  }

  private Optional<Tally.Streak> sickness(InstanceKey key, Instant now) {
    return tally(key).sickness().filter(streak -> now.isBefore(streak.last().ended().plus(RECENT)));
  }

  private Ejection markFor(InstanceKey key, Tally.Streak streak, Instant timeOfDay) {
    Past last = past.get(key);
    Duration length =
        last == null
            ? firstLength
            : Comparators.min(last.mark().length().multipliedBy(2), MAX_LENGTH);
    return new Ejection(
        timeOfDay, length, streak.failures(), streak.tries(), streak.cause(), installation.get());
  }

  /** Another installation may have other routes, so each ends only its own ejections early. */
  private boolean isOwn(Instance instance) {
    Ejection mark = instance.ejection();
    return mark != null && mark.installation().equals(installation.get());
  }

  private Tally tally(InstanceKey key) {
    return tallies.getOrDefault(key, Tally.NONE);
  }

  private void forget(Instant now) {
    if (now.isAfter(forgottenAt.plus(RECENT))) {
      Instant longAgo = now.minus(MEMORY);
      tallies.values().removeIf(tally -> tally.lastSeen().isBefore(longAgo));
      past.values().removeIf(last -> last.at().plus(last.mark().length()).isBefore(longAgo));
      forgottenAt = now;
    }
  }

  /** A split can lead to few of a service's instances, so half of them may be all that it has. */
  private static long deadEnds(Service service, List<Policy> ways) {
    return ways.stream().filter(policy -> policy.targets(service).isEmpty()).count();
  }

  private static Service with(Service service, Instance changed) {
    return service.with(List.of(new Change(changed.key(), null, changed)));
  }
}
