package dev.rollcall.controller.guard;

import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The steps that the guard has under way. Only the guard's thread calls it. */
final class Workload {
  private static final Logger log = LoggerFactory.getLogger(Workload.class);

  /** About a second's work. It is this many because probes of a lost host take long to fail. */
  static final int MAX_RUNNING = 1024;

  /** With more, writes would queue until they time out. */
  private static final int MAX_CALLS_TO_ETCD = 256;

  private final Keeper keeper;
  private final Map<Case, Step> running = new HashMap<>();
  private final Queue<Runnable> finished = new ConcurrentLinkedQueue<>();
  private boolean reprieving;

  Workload(Keeper keeper) {
    this.keeper = keeper;
  }

  Set<Case> busy() {
    return running.keySet();
  }

  /** Tells the cases what finished steps have taught. */
  void collect() {
    for (Runnable ending = finished.poll(); ending != null; ending = finished.poll()) {
      ending.run();
    }
  }

  /** Begins as much as there is room for, and tells whether that was all. */
  boolean begin(Agenda agenda, Doubts doubts, Instant now) {
    long callsToEtcd = running.values().stream().filter(step -> step != Step.PROBE).count();
    long room = Math.min(MAX_RUNNING - running.size(), MAX_CALLS_TO_ETCD - callsToEtcd);
    agenda.tasks().stream()
        .filter(task -> !reprieving || task.subject().isFormer())
        .limit(room)
        .forEach(task -> take(task, doubts, now));
    if (!reprieving) {
      reprieve(agenda.toReprieve(), doubts);
    }
    return agenda.tasks().size() <= room;
  }

  private void take(Agenda.Task task, Doubts doubts, Instant now) {
    Case subject = task.subject();
    Instance instance = subject.instance();
    Doubt cause = doubts.causeFor(subject);
    running.put(subject, task.step());
    subject.noteTurn(now);
    learn(subject, () -> keeper.take(task.step(), instance, cause))
        .doFinally(signal -> finished.add(() -> running.remove(subject)))
        .subscribe();
  }

  /** Only former instances get a turn until this ends, since it is a race against the leases. */
  private void reprieve(List<Case> subjects, Doubts doubts) {
    List<Mono<Void>> renewals = new ArrayList<>();
    for (Case subject : subjects) {
      InstanceKey key = subject.instance().key();
      Doubt cause = doubts.causeFor(subject);
      renewals.add(learn(subject, () -> keeper.reprieve(key, cause)));
    }
    reprieving = true;
    Flux.merge(Flux.fromIterable(renewals), MAX_CALLS_TO_ETCD)
        .doFinally(signal -> finished.add(() -> reprieving = false))
        .subscribe();
  }

  /** What fails is due again in the next round. */
  private Mono<Void> learn(Case subject, Supplier<Mono<Consumer<Case>>> work) {
    InstanceKey key = subject.instance().key();
    return Mono.defer(work)
        .doOnNext(lesson -> finished.add(() -> lesson.accept(subject)))
        .doOnError(failure -> log.debug("A step for {} failed", key, failure))
        .onErrorComplete()
        .then();
  }
}
