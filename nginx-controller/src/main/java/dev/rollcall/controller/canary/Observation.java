package dev.rollcall.controller.canary;

import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.bulletin.TrialProgress;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.CanaryRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/**
 * Gathers the {@link Evidence} of one step. It lives in the leader's memory, so a new leader begins
 * the step again. Does no input or output itself.
 */
final class Observation {
  /** A process that was frozen has seen nothing meanwhile. */
  private static final Duration LONGEST_GAP = ofSeconds(2);

  /** A new process is slow at first, so this part of the first step is not timed. */
  private static final int WARM_UP_DIVISOR = 6;

  private final Canary.Candidate trial;
  private final Counts stable = new Counts();
  private final Counts candidate = new Counts();
  private final Chart chart;
  private Duration compared = Duration.ZERO;
  private Duration alone = Duration.ZERO;
  private Instant lookedAt;
  private boolean comparing;
  private boolean warm;

  Observation(Canary.Candidate trial, Chart chart, Instant now) {
    this.trial = trial;
    this.chart = chart;
    this.lookedAt = now;
  }

  Canary.Candidate trial() {
    return trial;
  }

  /** Only tries from while both sides are routable count, so that both cover the same time. */
  synchronized void note(Instance instance, Sample sample) {
    boolean isCandidate = instance.isOf(trial.version());
    if (comparing && (isCandidate || instance.trial() == null)) {
      (isCandidate ? candidate : stable).add(sample, warm);
      chart.add(isCandidate, sample);
    }
  }

  /** Moves the step's clocks on, and keeps the counts still while the evidence is used. */
  synchronized <T> T look(
      Canary canary, Service service, CanaryRules rules, Instant now, Function<Evidence, T> use) {
    Duration gap = Comparators.min(Duration.between(lookedAt, now), LONGEST_GAP);
    lookedAt = now;
    compared = comparing ? compared.plus(gap) : compared;
    List<Instance> routable = service.behindGateway();
    boolean hasCandidate = routable.stream().anyMatch(each -> each.isOf(trial.version()));
    alone =
        hasCandidate && !canary.hasStableAmong(service.instances())
            ? alone.plus(gap)
            : Duration.ZERO;
    comparing = hasCandidate && canary.hasStableAmong(routable);
    warm = trial.step() > 1 || compared.compareTo(rules.interval().dividedBy(WARM_UP_DIVISOR)) >= 0;
    return use.apply(new Evidence(compared, alone, stable, candidate));
  }

  synchronized TrialProgress progress(String waitsFor, Instant timeOfDay, boolean isLast) {
    return new TrialProgress(
        trial.version(),
        trial.began().toEpochMilli(),
        trial.step(),
        waitsFor,
        stable.figures(),
        candidate.figures(),
        chart.points(timeOfDay, isLast));
  }
}
