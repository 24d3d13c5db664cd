package dev.rollcall.core.reaper;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.lease.Lease;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Outage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rule for silent instances, as a pure function: one whose silence may not be its fault is kept
 * for as long as it answers, and any other leaves when its TTL has passed.
 */
final class Rule {
  /**
   * By this long after one instance's TTL, all that were cut off with it have missed a heartbeat.
   */
  private static final Duration MARGIN = ofMillis(900);

  /**
   * What the reaper knows.
   *
   * @param postedUntil every heartbeat that was answered before this time is in the view
   * @param marks the instances that are marked as kept, by hash
   * @param reachesInstances false in a replica, whose probes a firewall may swallow
   */
  record Facts(
      LeaseTable.View view,
      Instant postedUntil,
      Map<Long, Kept> marks,
      Duration maxHold,
      boolean reachesInstances,
      Instant now) {}

  /**
   * A probe that is due.
   *
   * @param inOutage whether an accepted connection will do, which a frozen process gives too
   */
  record Due(Lease lease, Silence silence, boolean inOutage) {}

  /**
   * The next state and what to do. The maps go by hash.
   *
   * @param deadlines when each silent instance that has no mark yet is to get one, or to leave
   */
  record Decision(
      Map<Long, Silence> silences,
      Map<Long, Kept> marks,
      List<Instant> deadlines,
      List<Lease> expired,
      List<Due> probes) {

    /** When the rule must run again: at the first deadline, and no later than {@code latest}. */
    Instant dueBy(Instant latest) {
      return deadlines.stream().reduce(latest, Comparators::min);
    }
  }

  private final Facts facts;
  private final Instant now;
  private final Supplier<Groups> groups;
  private final Supplier<Addresses> addresses;
  private final Set<String> answeringServices = new HashSet<>();
  private final Decision decision =
      new Decision(
          new HashMap<>(),
          new HashMap<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>());

  private Rule(Facts facts, List<Lease> silent) {
    this.facts = facts;
    this.now = facts.now();
    this.groups = Suppliers.memoize(() -> new Groups(silent, facts.view().leases(), now));
    this.addresses = Suppliers.memoize(() -> new Addresses(facts.view().leases(), now));
  }

  static Decision step(Map<Long, Silence> silences, Facts facts) {
    List<Lease> silent =
        facts.view().leases().stream().filter(each -> each.isSilent(facts.now())).toList();
    Rule rule = new Rule(facts, silent);
    silent.forEach(lease -> rule.resume(lease, silences.get(lease.hash())));
    silent.forEach(rule::judge);
    return rule.decision;
  }

  private void resume(Lease lease, @Nullable Silence known) {
    Silence silence =
        known != null && known.renewedAt().equals(lease.renewedAt()) ? known : Silence.begin(lease);
    decision.silences().put(lease.hash(), silence);
    if (silence.everAnswered()) {
      answeringServices.add(lease.instance().key().service());
    }
  }

  private void judge(Lease lease) {
    Kept mark = facts.marks().getOrDefault(lease.hash(), lease.instance().kept());
    Kept outage = outage(lease, mark);
    boolean inOutage = outage != null && lasts(outage);
    Kept together = together(lease, mark, inOutage);
    Kept hold = together != null && lasts(together) ? together : inOutage ? outage : null;
    Silence silence = silenceOf(lease);
    boolean replaced = (hold != null || outage != null) && addresses.get().isTakenFrom(lease);
    boolean gone = replaced || hasStopped(lease, silence, inOutage);
    Instant overdueAt = lease.end().plus(MARGIN);
    boolean overdue = now.isAfter(overdueAt);

    if (hold != null && !replaced && !now.isBefore(silence.probeAt())) {
      decision.probes().add(new Due(lease, silence, inOutage));
    }
    if (hold != null && !gone) {
      if (overdue || mark != null) {
        decision.marks().put(lease.hash(), hold);
      }
      if (mark == null) {
        decision.deadlines().add(overdueAt);
      }
      return;
    }
    // The mark stays until the delete, or a hold that has ended would begin again.
    if (mark != null) {
      decision.marks().put(lease.hash(), mark);
    }
    Instant due = lease.excusedAt().plus(lease.ttl());
    if (!gone && outage != null) {
      due = Comparators.max(due, requireNonNull(outage.until()));
    }
    if (overdue && !facts.postedUntil().isBefore(due)) {
      decision.expired().add(lease);
    }
    if (mark == null) {
      decision.deadlines().add(Comparators.max(overdueAt, due));
    }
  }

  /** The hold for having fallen silent with others, if there is one. It may be over. */
  private @Nullable Kept together(Lease lease, @Nullable Kept mark, boolean inOutage) {
    Silence silence = silenceOf(lease);
    if (silence.together() != null || facts.maxHold().isZero()) {
      return silence.together();
    }
    if (mark != null && !mark.cause().isOutage()) {
      return hold(mark.cause(), mark.since());
    }
    Groups.Together group = inOutage ? null : groups.get().around(lease).orElse(null);
    if (group == null) {
      return null;
    }
    Kept hold = hold(group.cause(), now);
    // Until a TTL has run out, the group's silence may be a few late heartbeats.
    if (group.anyExpired()) {
      decision.silences().put(lease.hash(), silence.heldFor(hold));
    }
    return hold;
  }

  private Silence silenceOf(Lease lease) {
    return requireNonNull(decision.silences().get(lease.hash()));
  }

  /** The hold for the last outage, if the instance has not resumed since. It may be over. */
  private @Nullable Kept outage(Lease lease, @Nullable Kept mark) {
    Outage outage = facts.view().outage();
    Instant end = outage.end();
    // A heartbeat from before the outage can be posted just after it.
    if (end != null
        && (lease.placedAt().isAfter(end)
            || lease.renewedAt().isAfter(end.plus(LeaseTable.LONGEST_GAP)))) {
      return null;
    }
    Instant until =
        end == null ? null : inSeconds(end).plus(lease.instance().lifetime().timeToResume());
    return mark != null && mark.cause().isOutage()
        ? new Kept(mark.cause(), mark.since(), until)
        : new Kept(outage.cause(), inSeconds(now), until);
  }

  private Kept hold(KeepReason cause, Instant since) {
    return new Kept(cause, inSeconds(since), inSeconds(since).plus(facts.maxHold()));
  }

  private boolean lasts(Kept hold) {
    return hold.until() == null || now.isBefore(hold.until());
  }

  /**
   * In an outage, or from a replica, timeouts may be the prober's own network. They then count only
   * if some instance of the service has answered.
   */
  private boolean hasStopped(Lease lease, Silence silence, boolean inOutage) {
    return silence.keepsFailing()
        && (silence.refused()
            || (facts.reachesInstances() && !inOutage)
            || answeringServices.contains(lease.instance().key().service()));
  }

  /** Rounds up. Marks of one second are stored as one group. */
  private static Instant inSeconds(Instant time) {
    return time.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
  }
}
