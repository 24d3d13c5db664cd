package dev.rollcall.controller.guard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Services;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rule for which instances are in doubt, at one moment. A new cause of silence is a new entry
 * among the outages or a new kind of {@link Group}.
 */
final class Doubts {
  /** A group is judged by about this many of its instances. */
  private static final int SAMPLE_SIZE = 64;

  /** How closely to read an instance's lease. */
  enum Attention {
    NONE,
    ROUTINE,
    URGENT
  }

  private final Optional<Map.Entry<Doubt, Instant>> lastOutage;
  private final Duration maxHold;
  private final Instant now;
  private final Map<Case, Attention> sampled = new HashMap<>();
  private final Set<Group> silentGroups = new HashSet<>();
  private final Map<String, List<Case>> newcomersByAddress;

  /**
   * Weighs the signs.
   *
   * @param outages for each kind of outage that there has been, the last moment of it
   */
  Doubts(
      Collection<Case> cases,
      Services services,
      Map<Doubt, Instant> outages,
      Duration maxHold,
      Instant now) {
    this.lastOutage = outages.entrySet().stream().max(Map.Entry.comparingByValue());
    this.maxHold = maxHold;
    this.now = now;
    this.newcomersByAddress = newcomers(cases, services);
    if (!maxHold.isZero()) {
      judgeGroups(cases);
    }
  }

  /** Empty if an instance is not in doubt. An outage is named first, as it asks less of a probe. */
  Optional<Finding> about(Case subject) {
    if (!subject.isSilent()) {
      return Optional.empty();
    }
    Optional<Finding> outage = outage(subject).or(() -> outageSeenElsewhere(subject));
    Optional<Finding> together = silenceTogether(subject);
    return outage
        .map(
            first ->
                new Finding(
                    first.cause(),
                    Comparators.max(first.until(), together.map(Finding::until).orElse(now))))
        .or(() -> together);
  }

  @Nullable Doubt causeFor(Case subject) {
    return about(subject).map(Finding::cause).orElse(null);
  }

  /** Whether an instance would be in doubt if it were found silent. */
  boolean couldBeInDoubt(Case subject) {
    return outage(subject).isPresent() || silentGroupOf(subject).isPresent();
  }

  Attention attentionFor(Case subject) {
    return couldBeInDoubt(subject)
        ? Attention.ROUTINE
        : sampled.getOrDefault(subject, Attention.NONE);
  }

  /** Whether another service's routable instance has taken a silent one's address and port. */
  boolean hasLostItsAddress(Case subject) {
    Instance instance = subject.instance();
    return instance.endpoint().isUsable()
        && newcomersByAddress.getOrDefault(instance.endpoint().authority(), List.of()).stream()
            .anyMatch(
                other ->
                    other.placedAt().isAfter(subject.silentSince())
                        && !other.instance().key().service().equals(instance.key().service()));
  }

  private Optional<Finding> outage(Case subject) {
    return lastOutage
        .filter(outage -> !subject.placedAt().isAfter(outage.getValue()))
        .flatMap(outage -> untilResumed(subject, outage.getKey(), outage.getValue()));
  }

  /**
   * The mark of an outage that this controller did not see, as before its start, stands for one.
   */
  private Optional<Finding> outageSeenElsewhere(Case subject) {
    Duration toResume = subject.instance().lifetime().timeToResume();
    return subject
        .keeping()
        .filter(kept -> kept.cause().isOutage())
        .filter(
            kept ->
                lastOutage
                    .map(outage -> outage.getValue().plus(toResume).isBefore(kept.since()))
                    .orElse(true))
        .flatMap(kept -> untilResumed(subject, kept.cause(), kept.since()));
  }

  private Optional<Finding> untilResumed(Case subject, Doubt cause, Instant outageAt) {
    return lasting(cause, outageAt.plus(subject.instance().lifetime().timeToResume()));
  }

  /** Once it has begun, this doubt does not end because others of the group resume. */
  private Optional<Finding> silenceTogether(Case subject) {
    return subject
        .keeping()
        .filter(kept -> !kept.cause().isOutage())
        .or(() -> silentGroupOf(subject).map(group -> new Kept(group.kind(), now)))
        .flatMap(kept -> lasting(kept.cause(), kept.since().plus(maxHold)));
  }

  private Optional<Finding> lasting(Doubt cause, Instant until) {
    return until.isAfter(now) ? Optional.of(new Finding(cause, until)) : Optional.empty();
  }

  private Optional<Group> silentGroupOf(Case subject) {
    return silentGroups.isEmpty() || !subject.isProven(now)
        ? Optional.empty()
        : subject.groups().stream().filter(silentGroups::contains).findFirst();
  }

  /**
   * The fleet is always sampled, since its leases could end faster than they can be written back.
   * Any other group is looked at once one of its instances is found silent.
   */
  private void judgeGroups(Collection<Case> cases) {
    Map<Group, Attention> suspects = new HashMap<>(Map.of(Group.FLEET, Attention.ROUTINE));
    for (Case each : cases) {
      if (each.isSilent()) {
        Attention attention = each.keeping().isEmpty() ? Attention.URGENT : Attention.ROUTINE;
        for (Group group : each.groups()) {
          if (group.kind() == Doubt.SERVICE || each.isSuspect()) {
            suspects.merge(group, attention, Comparators::max);
          }
        }
      }
    }
    Map<Group, List<Case>> members = new HashMap<>();
    for (Case each : cases) {
      for (Group group : each.groups()) {
        if (suspects.containsKey(group) && each.isProven(now)) {
          members.computeIfAbsent(group, first -> new ArrayList<>()).add(each);
        }
      }
    }
    members.forEach((group, all) -> judge(group, all, requireNonNull(suspects.get(group))));
  }

  private void judge(Group group, List<Case> members, Attention attention) {
    List<Case> sample =
        members.stream().filter(each -> each.lot() * members.size() < SAMPLE_SIZE).toList();
    sample.forEach(each -> sampled.merge(each, attention, Comparators::max));
    if (group.isSilent(sample)) {
      silentGroups.add(group);
    }
  }

  private static Map<String, List<Case>> newcomers(Collection<Case> cases, Services services) {
    Instant firstSilence =
        cases.stream()
            .filter(Case::isSilent)
            .map(Case::silentSince)
            .min(Instant::compareTo)
            .orElse(Instant.MAX);
    return cases.stream()
        .filter(
            each ->
                each.placedAt().isAfter(firstSilence) && services.isRoutable(each.instance().key()))
        .collect(groupingBy(each -> each.instance().endpoint().authority()));
  }
}
