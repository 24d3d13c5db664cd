package dev.rollcall.core.reaper;

import static java.time.Duration.ofMillis;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.format.StoredKept;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.Lease;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Leases;
import dev.rollcall.core.lease.Lock;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.probe.Outcome;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Applies the {@link Rule}, in the one process on an etcd that holds the reaper's lock. */
public final class Reaper {
  /** Asks whether a silent instance still answers. It never fails. */
  public interface Probes {
    Mono<Outcome> probe(Instance instance, boolean inOutage);
  }

  private static final Logger log = LoggerFactory.getLogger(Reaper.class);
  private static final Duration INTERVAL = ofMillis(100);

  /** The rule goes through all leases, so it rests one interval longer for every so many. */
  private static final int LEASES_FOR_AN_INTERVAL = 12_000;

  private static final int MAX_INTERVALS = 5;

  /** Every mirror goes through all instances when the marks change. */
  private static final Duration MARK_INTERVAL = ofMillis(400);

  private static final int PROBES_FOR_AN_INTERVAL = 100;
  private static final int PROBES_AT_ONCE = 1024;

  private record Answer(Rule.Due due, Outcome outcome) {}

  private final Store store;
  private final Mirror mirror;
  private final Leases leases;
  private final Deleter deleter;
  private final Lock lock;
  private final Probes probes;
  private final Stamps stamps;
  private final SteadyClock clock;
  private final Duration maxHold;
  private final boolean reachesInstances;
  private final Timeline timeline = new Timeline();
  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private Map<Long, Silence> silences = new HashMap<>();
  private int probing;
  private Instant steppedAt = Instant.MIN;
  private Instant stepAt = Instant.MIN;
  private Instant markAt = Instant.MIN;

  /** Takes false for a replica, which may not be able to reach the instances. */
  public Reaper(
      Store store,
      Mirror mirror,
      Leases leases,
      Lock lock,
      Probes probes,
      Stamps stamps,
      SteadyClock clock,
      Duration maxHold,
      boolean reachesInstances) {
    this.store = store;
    this.mirror = mirror;
    this.leases = leases;
    this.deleter = new Deleter(store, mirror, leases, stamps);
    this.lock = lock;
    this.probes = probes;
    this.stamps = stamps;
    this.clock = clock;
    this.maxHold = maxHold;
    this.reachesInstances = reachesInstances;
  }

  /** Does nothing without the lock. Gives the time until the next round. */
  public Mono<Duration> round() {
    Optional<Txn.Condition> held = lock.fence();
    if (held.isEmpty() || !mirror.isCurrent()) {
      return Mono.just(INTERVAL);
    }
    List<Txn.Condition> fence = Stream.concat(mirror.fence().stream(), held.stream()).toList();
    // The rule comes first, so that it runs on the caller's thread and not on etcd's client's.
    return Mono.defer(() -> clock.instant().isBefore(stepAt) ? Mono.empty() : step(fence))
        .onErrorResume(failure -> noteHead().then(Mono.error(failure)))
        .then(Mono.defer(this::noteHead))
        .thenReturn(INTERVAL);
  }

  private Mono<Revision> noteHead() {
    Instant asked = clock.instant();
    return silences.isEmpty()
        ? Mono.empty()
        : mirror.head().doOnNext(head -> timeline.note(asked, head));
  }

  private Mono<Void> step(List<Txn.Condition> fence) {
    Instant now = clock.instant();
    collectAnswers(now);
    LeaseTable.View view = leases.view();
    Map<Long, Kept> marks = mirror.state().kept();
    Instant postedUntil =
        timeline.before(new Revision(view.revision().epoch(), view.postedAfter()));
    Rule.Decision decision =
        Rule.step(
            silences, new Rule.Facts(view, postedUntil, marks, maxHold, reachesInstances, now));
    silences = decision.silences();
    probe(decision.probes(), now);
    steppedAt = now;
    int rest = Math.min(view.leases().size() / LEASES_FOR_AN_INTERVAL, MAX_INTERVALS - 1);
    stepAt = decision.dueBy(clock.instant().plus(INTERVAL.multipliedBy(rest)));
    // Neither cancels the other: marks that were stored but not told of would never be.
    return Mono.whenDelayError(
            deleter.delete(decision.expired(), view.outage(), marks, fence),
            Mono.defer(() -> mark(view, marks, decision.marks(), fence, now)))
        .onErrorMap(Exceptions::isMultiple, both -> Exceptions.unwrapMultiple(both).get(0))
        .then(migrate(view, marks, fence));
  }

  private void collectAnswers(Instant now) {
    for (Answer answer = answers.poll(); answer != null; answer = answers.poll()) {
      probing--;
      Lease lease = answer.due().lease();
      Silence silence = silences.get(lease.hash());
      if (silence != null && silence.renewedAt().equals(lease.renewedAt())) {
        silences.put(lease.hash(), silence.after(answer.outcome(), lease.ttl(), now));
      }
    }
  }

  /** Second tries come first, so that the dead of a large fleet do not wait for a whole pass. */
  private void probe(List<Rule.Due> due, Instant now) {
    Instant since = Comparators.max(steppedAt, now.minus(INTERVAL.multipliedBy(MAX_INTERVALS)));
    int intervals = (int) Math.max(1, Duration.between(since, now).dividedBy(INTERVAL));
    Comparator<Rule.Due> urgency =
        comparing((Rule.Due each) -> each.silence().failures() != 1)
            .thenComparing(each -> each.silence().probeAt());
    for (Rule.Due each :
        due.stream()
            .collect(
                Comparators.least(
                    Math.min(PROBES_FOR_AN_INTERVAL * intervals, PROBES_AT_ONCE - probing),
                    urgency))) {
      probing++;
      silences.put(each.lease().hash(), each.silence().probing());
      probes
          .probe(each.lease().instance(), each.inOutage())
          .subscribe(outcome -> answers.add(new Answer(each, outcome)));
    }
  }

  private Mono<Void> mark(
      LeaseTable.View view,
      Map<Long, Kept> stored,
      Map<Long, Kept> wanted,
      List<Txn.Condition> fence,
      Instant now) {
    if (now.isBefore(markAt) || wanted.equals(stored)) {
      return Mono.empty();
    }
    markAt = now.plus(MARK_INTERVAL);
    Txn.Operation write =
        wanted.isEmpty() ? Txn.delete(Keys.KEPT) : Txn.put(Keys.KEPT, StoredKept.encode(wanted));
    return store
        .commit(Txn.of(write).onlyIf(fence))
        // The next round must see these marks, or it would tell of them again.
        .flatMap(revision -> store.inTime(mirror.reach(revision)))
        .flatMap(shown -> tell(byService(view, stored), byService(view, wanted)));
  }

  private Mono<Void> tell(Map<String, KeepReason> before, Map<String, KeepReason> after) {
    if (!before.values().containsAll(Set.copyOf(after.values()))) {
      log.warn(
          "Keeping instances whose heartbeats are missing, for as long as they answer: {}",
          Set.copyOf(after.values()));
    } else if (after.isEmpty() && !before.isEmpty()) {
      log.info("No instance is kept any more");
    }
    return store.commitAll(
        InstanceEvents.keeping(before, after, stamps.by(null)).stream()
            .map(StoredEvent::put)
            .toList());
  }

  /**
   * Takes over the records that a controller of release 0.2.0 renewed: those that it declared or
   * kept. Any other is taken over by its next heartbeat.
   */
  private Mono<Void> migrate(
      LeaseTable.View view, Map<Long, Kept> marks, List<Txn.Condition> fence) {
    return Flux.fromStream(
            view.leases().stream()
                .filter(
                    each ->
                        each.row().needsMigration()
                            && (each.instance().owner().isPresent()
                                || marks.containsKey(each.hash())))
                .map(Lease::row))
        .flatMap(
            row ->
                store.commitInBatch(
                    Txn.of(
                            Txn.put(
                                Keys.instance(row.instance().key()),
                                Values.encode(row.instance().withKept(null))))
                        .onlyIf(fence)
                        .onlyIf(row.unchanged())))
        .then();
  }

  private static Map<String, KeepReason> byService(LeaseTable.View view, Map<Long, Kept> marks) {
    return view.leases().stream()
        .filter(lease -> marks.containsKey(lease.hash()))
        .collect(
            toMap(
                lease -> lease.instance().key().service(),
                lease -> requireNonNull(marks.get(lease.hash())).cause(),
                Comparators::min));
  }
}
