package dev.rollcall.controller.guard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.rollcall.controller.health.Outcome;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Snapshot.Freshness;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The guard's rule and cases over a model of leases, in which time is counted and not waited for.
 */
final class Simulation {
  private static final Duration TICK = ofMillis(50);
  private static final Duration TTL = ofSeconds(10);

  /** An instance's process, and its lease. */
  static final class Member {
    Instance instance;
    boolean beats = true;
    boolean beatsThroughOldReplica;
    Outcome answer = Outcome.PASSED;
    Instant nextBeat;
    Instant renewedAt;
    boolean expired;
    boolean gone;
    boolean everKept;

    Doubt keptFor() {
      return gone || instance.kept() == null ? null : instance.kept().cause();
    }
  }

  Duration maxHold = ofMinutes(15);
  Duration timeToDecide = ofMillis(1400);
  boolean registryDown;
  int stepsEachTick = 1000;
  int readings;

  private final Map<InstanceKey, Member> members = new LinkedHashMap<>();
  private final Map<Doubt, Instant> outages = new EnumMap<>(Doubt.class);
  private Cases cases = new Cases();
  private Services services = Services.NONE;
  private Instant now = Instant.EPOCH;

  Simulation() {
    tick();
  }

  /** Registers instances whose heartbeats are spread evenly over their 5 s. */
  List<Member> add(String service, String zone, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            number ->
                add(
                    service,
                    zone,
                    members.size() + 1,
                    TTL.dividedBy(2).multipliedBy(number + 1).dividedBy(count)))
        .toList();
  }

  Member add(String service, String zone, int port, Duration firstBeat) {
    Instance template =
        Instances.of(
            service,
            "i" + members.size(),
            new Endpoint(Scheme.HTTP, "10.0.0.1", "10.0.0.1", port),
            Status.UP,
            new Traits(1, zone, null, Map.of()));
    Member member = new Member();
    member.renewedAt = now;
    member.nextBeat = now.plus(firstBeat);
    members.put(template.key(), member);
    store(member, Instance.of(template.key(), template.registration(), now));
    return member;
  }

  /** Adds an instance that needs no heartbeats. */
  Member declare(String service, int port) {
    Member member = add(service, null, port, ofSeconds(5));
    store(
        member,
        member.instance.withRegistration(
            member.instance.registration().withExtras(new Owner("Pod a/b", "", "").toExtras())));
    return member;
  }

  void restartController() {
    cases = new Cases();
    outages.clear();
  }

  void run(double seconds) {
    Instant end = now.plusMillis((long) (seconds * 1000));
    while (now.isBefore(end)) {
      tick();
    }
  }

  private void tick() {
    now = now.plus(TICK);
    members.values().stream().filter(member -> !member.gone).forEach(this::live);
    if (registryDown) {
      outages.put(Doubt.REGISTRY, now);
    }
    Revision revision = new Revision("e", 1);
    Map<InstanceKey, Revision> former =
        Maps.transformValues(
            Maps.filterValues(members, each -> each.expired && !each.gone), each -> revision);
    cases.follow(
        new Snapshot(
            revision,
            Freshness.CURRENT,
            services,
            List.of(),
            Map.copyOf(former),
            Maintenances.NONE,
            GatewayReport.NONE,
            Controllers.NONE),
        now);
    outages.values().forEach(at -> cases.all().forEach(each -> each.noteOutage(at)));
    Doubts doubts = new Doubts(cases.all(), services, outages, maxHold, now);
    Agenda agenda = Agenda.of(cases.all(), Set.of(), 20 * stepsEachTick, doubts, now);
    agenda.tasks().stream()
        .limit(stepsEachTick)
        .forEach(task -> take(task.step(), task.subject(), doubts));
    for (Case each : agenda.toReprieve()) {
      Member member = members.get(each.instance().key());
      renew(member, member.instance.kept());
      each.noteReprieve(doubts.causeFor(each), now, now);
    }
  }

  private void live(Member member) {
    if (!now.isBefore(member.nextBeat)) {
      member.nextBeat = member.nextBeat.plus(TTL.dividedBy(2));
      if (member.beats && !registryDown) {
        renew(member, member.beatsThroughOldReplica ? member.instance.kept() : null);
      }
    }
    Instant leaseEnd = member.renewedAt.plus(TTL);
    member.expired = now.isAfter(leaseEnd);
    if (now.isAfter(leaseEnd.plus(timeToDecide))) {
      store(member, null);
    }
  }

  private void take(Step step, Case subject, Doubts doubts) {
    Member member = members.get(subject.instance().key());
    subject.noteTurn(now);
    switch (step) {
      case KEEP -> {
        Doubt cause = doubts.about(subject).orElseThrow().cause();
        Kept old = member.instance.kept();
        renew(
            member,
            old == null || (old.cause().isOutage() && !cause.isOutage())
                ? new Kept(cause, now)
                : old);
        member.everKept = true;
        subject.noteKept(cause, true, now);
      }
      case PROBE -> subject.noteProbe(member.answer, now);
      case DROP -> store(member, null);
      case GIVE_UP -> {
        if (read(member).isOverdue(TTL)) {
          store(member, null);
        }
        subject.noteGivenUp();
      }
      case UNMARK -> store(member, member.instance.withKept(null));
      case READ -> subject.noteReading(read(member));
    }
  }

  private LastHeartbeat read(Member member) {
    readings++;
    Duration left = ofSeconds(Duration.between(now, member.renewedAt.plus(TTL)).toSeconds());
    return LastHeartbeat.read(TTL, left, now, now);
  }

  private void renew(Member member, Kept mark) {
    member.renewedAt = now;
    member.expired = false;
    if (!Objects.equals(mark, member.instance.kept())) {
      store(member, member.instance.withKept(mark));
    }
  }

  private void store(Member member, Instance next) {
    member.gone = next == null;
    member.instance = requireNonNullElse(next, member.instance);
    services = services.with(List.of(new Change(member.instance.key(), null, next)));
  }
}
