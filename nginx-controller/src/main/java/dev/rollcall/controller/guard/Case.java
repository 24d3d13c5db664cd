package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.health.Outcome;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Kept;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What the guard knows about one instance. Does no input or output, and takes one thread. */
final class Case {
  /** An outage shows this long after it has begun. */
  private static final Duration TIME_TO_NOTICE = ofSeconds(3);

  /** Mirrors let go of an expired instance within this time, unless it waits for its turn. */
  private static final Duration ORDINARY_HOLD = ofMillis(1500);

  private final Instant placedAt;
  private final double lot;
  private Instance instance;
  private List<Group> groups;
  private boolean former;

  /** A lease that lasts until then has been renewed by a heartbeat. */
  private Instant provenAt;

  private Instant lastTurn = Instant.MIN;
  private @Nullable LastHeartbeat heartbeat;
  private @Nullable Silence silence;

  /** One spell without heartbeats. */
  private static final class Silence {
    final Instant since;
    final Answers answers = new Answers();
    @Nullable Kept keeping;
    boolean marked;
    boolean actedOnProbe;
    Instant leaseEnd;
    Instant lastInDoubt;

    Silence(Instant since, Instant leaseEnd) {
      this.since = since;
      this.leaseEnd = leaseEnd;
      this.lastInDoubt = since;
    }
  }

  /** Begins the case of an instance that took its address and its lease at the given time. */
  Case(Instance instance, Instant placedAt) {
    this.instance = instance;
    this.groups = Group.of(instance);
    this.placedAt = placedAt;
    this.provenAt = placedAt.plus(instance.lifetime().provenAge());
    this.lot = new SplittableRandom(instance.key().hashCode()).nextDouble();
  }

  Instance instance() {
    return instance;
  }

  List<Group> groups() {
    return groups;
  }

  /** When it took its address and port. */
  Instant placedAt() {
    return placedAt;
  }

  /** A number from 0 to 1, by which samples are drawn. */
  double lot() {
    return lot;
  }

  boolean isFormer() {
    return former;
  }

  boolean isSilent() {
    return silence != null;
  }

  boolean isUnread() {
    return heartbeat == null;
  }

  boolean isAnswering() {
    return silence != null && silence.answers.isAnswering();
  }

  /** The earliest that its lease can end, if anything is known about that. */
  Optional<Instant> leaseEnd() {
    return silence != null
        ? Optional.of(silence.leaseEnd)
        : Optional.ofNullable(heartbeat).map(last -> last.earliest().plus(ttl()));
  }

  /** When the guard last began a step for it. */
  Instant lastTurn() {
    return lastTurn;
  }

  /** When its first missing heartbeat was due. */
  Instant silentSince() {
    return requireNonNull(silence).since;
  }

  /** Why and since when some guard has been keeping it, by this guard's clock. */
  Optional<Kept> keeping() {
    return Optional.ofNullable(silence == null ? null : silence.keeping);
  }

  /**
   * Whether its silence is a reason to look beyond its service. An expiry is only if it answers.
   */
  boolean isSuspect() {
    return silence != null && (!former || silence.keeping != null || silence.answers.isAnswering());
  }

  /** Whether it has outlived its first TTL by heartbeats. */
  boolean isProven(Instant now) {
    return !now.isBefore(provenAt)
        && (silence == null || !silence.since.plus(halfTtl()).isBefore(provenAt));
  }

  /** Takes the instance as the catalog now has it. */
  void see(Instance next, boolean isFormer, Instant markedAt, Instant now) {
    if (!next.lifetime().equals(instance.lifetime())) {
      provenAt = now.plus(next.lifetime().provenAge());
      forgetSilence();
    }
    Kept mark = next.kept();
    if (mark == null && !isFormer && (former || instance.kept() != null)) {
      forgetSilence();
    }
    instance = next;
    groups = Group.of(next);
    if (silence != null && isFormer && !former) {
      silence.leaseEnd = now;
      silence.actedOnProbe = false;
    }
    former = isFormer;
    if (isDeclared()) {
      return;
    }
    if (silence == null && (former || mark != null)) {
      silence = new Silence(mark == null ? now.minus(halfTtl()) : now, now);
    }
    if (mark != null) {
      requireNonNull(silence).marked = true;
      noteKeeping(mark.cause(), markedAt);
    }
  }

  /** An outage prolongs leases, so the time until then proves nothing about a new instance. */
  void noteOutage(Instant at) {
    if (provenAt.isAfter(at.minus(TIME_TO_NOTICE))) {
      provenAt = Comparators.max(provenAt, at.plus(instance.lifetime().provenAge()));
    }
  }

  void noteTurn(Instant now) {
    lastTurn = now;
  }

  void noteReading(LastHeartbeat reading) {
    if (former || keeping().isPresent()) {
      return;
    }
    LastHeartbeat last = heartbeat == null ? reading : heartbeat.then(reading);
    heartbeat = last;
    if (!last.isOverdue(ttl())) {
      silence = null;
    } else if (silence == null) {
      silence = new Silence(last.latest().plus(halfTtl()), last.earliest().plus(ttl()));
    }
  }

  void noteProbe(Outcome outcome, Instant now) {
    if (silence != null) {
      silence.answers.note(outcome, ttl(), now);
      silence.actedOnProbe = false;
    }
  }

  void noteKept(Doubt cause, boolean marked, Instant now) {
    if (silence != null) {
      silence.marked |= marked;
      silence.actedOnProbe = true;
      silence.leaseEnd = now.plus(ttl());
      noteKeeping(cause, now);
    }
  }

  void noteGivenUp() {
    if (silence != null) {
      silence.actedOnProbe = true;
    }
  }

  /** A reprieve looks like a heartbeat to later readings, so a silence is held without them. */
  void noteReprieve(@Nullable Doubt cause, Instant askedAt, Instant now) {
    if (silence == null || cause == null) {
      heartbeat = new LastHeartbeat(askedAt, now, now);
    } else {
      silence.leaseEnd = askedAt.plus(ttl());
      noteKeeping(cause, now);
    }
  }

  /** Whether it could be in doubt, with a lease that may be about to end. */
  boolean needsReprieve(Doubts doubts, Instant now) {
    if (former || isDeclared() || !leaseEnd().map(end -> isNear(end, now)).orElse(true)) {
      return false;
    }
    return silence == null
        ? doubts.couldBeInDoubt(this)
        : !silence.answers.keepsFailing() && doubts.about(this).isPresent();
  }

  /** Decides what to do next, if anything. */
  @Nullable Step next(Doubts doubts, Instant now) {
    if (isDeclared()) {
      return null;
    }
    if (silence != null && silence.marked && instance.kept() == null) {
      // A heartbeat took the mark off before this guard had seen it.
      forgetSilence();
    }
    Finding finding = doubts.about(this).orElse(null);
    Silence spell = silence;
    if (spell == null || (finding == null && spell.keeping == null && !former)) {
      return nextReading(doubts.attentionFor(this), now);
    }
    if (finding == null) {
      return outOfDoubt(spell, now);
    }
    spell.lastInDoubt = now;
    if (doubts.hasLostItsAddress(this)) {
      return Step.DROP;
    }
    boolean lingers = spell.marked || (former && now.isAfter(spell.leaseEnd.plus(ORDINARY_HOLD)));
    if (lingers && spell.answers.hasStopped() && !spell.actedOnProbe) {
      return Step.GIVE_UP;
    }
    if (spell.answers.isAnswering()
        && !spell.actedOnProbe
        && spell.leaseEnd.isBefore(finding.until())) {
      return Step.KEEP;
    }
    if (spell.answers.isDue(now)) {
      return Step.PROBE;
    }
    return spell.keeping == null && !former ? nextReading(Doubts.Attention.ROUTINE, now) : null;
  }

  /** A lease that outlasts the doubt by more than a TTL is being renewed by heartbeats. */
  private @Nullable Step outOfDoubt(Silence spell, Instant now) {
    if (former) {
      return spell.answers.isDue(now) ? Step.PROBE : null;
    }
    if (now.isBefore(spell.lastInDoubt.plus(instance.lifetime().provenAge()))) {
      return null;
    }
    if (!spell.marked) {
      forgetSilence();
    }
    return spell.marked ? Step.UNMARK : null;
  }

  private @Nullable Step nextReading(Doubts.Attention attention, Instant now) {
    if (attention == Doubts.Attention.NONE) {
      forgetSilence();
      return null;
    }
    boolean due =
        heartbeat == null
            || !now.isBefore(heartbeat.nextReading(ttl(), attention == Doubts.Attention.URGENT));
    return due ? Step.READ : null;
  }

  /** The time starts over only when an outage gives way to another doubt. */
  private void noteKeeping(Doubt cause, Instant since) {
    Silence spell = requireNonNull(silence);
    if (spell.keeping == null || (spell.keeping.cause().isOutage() && !cause.isOutage())) {
      spell.keeping = new Kept(cause, since);
    }
  }

  /** A reprieve must leave time for a reading, which shows nothing before half of the TTL. */
  private boolean isNear(Instant leaseEnd, Instant now) {
    int percent = silence == null ? 30 : 40;
    return leaseEnd.isBefore(now.plusMillis(ttl().toMillis() * percent / 100));
  }

  /** Such an instance sends no heartbeats. It counts only when it takes another's address. */
  private boolean isDeclared() {
    return instance.owner().isPresent();
  }

  private void forgetSilence() {
    heartbeat = null;
    silence = null;
  }

  private Duration ttl() {
    return instance.lifetime().ttl();
  }

  private Duration halfTtl() {
    return ofMillis(ttl().toMillis() / 2);
  }
}
