package dev.rollcall.controller.guard;

import static java.util.Comparator.comparing;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * What the guard has to do, at one moment.
 *
 * @param tasks the most urgent first
 * @param toReprieve those whose leases could end before their turn comes, the nearest end first
 */
record Agenda(List<Task> tasks, List<Case> toReprieve) {

  private static final Comparator<Task> MOST_URGENT_FIRST =
      comparing((Task task) -> !task.subject().isFormer())
          .thenComparing(task -> task.step() != Step.KEEP)
          .thenComparing(task -> task.step() == Step.READ && task.subject().isUnread())
          .thenComparing(task -> task.subject().lastTurn());

  record Task(Case subject, Step step) {}

  /**
   * Nobody is reprieved until one instance has answered, or a dead fleet would stay longer.
   *
   * @param capacity with more tasks than this, the guard is behind
   */
  static Agenda of(
      Collection<Case> cases, Set<Case> busy, int capacity, Doubts doubts, Instant now) {
    List<Task> tasks = new ArrayList<>();
    for (Case each : cases) {
      Step step = busy.contains(each) ? null : each.next(doubts, now);
      if (step != null) {
        tasks.add(new Task(each, step));
      }
    }
    tasks.sort(MOST_URGENT_FIRST);
    boolean behind = tasks.size() > capacity && cases.stream().anyMatch(Case::isAnswering);
    return new Agenda(
        tasks,
        behind
            ? cases.stream()
                .filter(each -> each.needsReprieve(doubts, now))
                .sorted(comparing(each -> each.leaseEnd().orElse(now)))
                .toList()
            : List.of());
  }
}
