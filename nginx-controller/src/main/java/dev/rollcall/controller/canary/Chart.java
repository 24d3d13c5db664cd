package dev.rollcall.controller.canary;

import com.google.common.collect.EvictingQueue;
import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.bulletin.TrialProgress;
import java.time.Instant;
import java.util.List;
import java.util.Queue;

/** Both sides' figures for each stretch of a trial. Stretches grow as the trial goes on. */
final class Chart {
  private static final int MAX_POINTS = 120;
  private static final long SHORTEST_MILLIS = 1000;
  private static final long PARTS_OF_THE_PAST = 15;

  private final long beganMillis;
  private final Queue<TrialProgress.Point> points = EvictingQueue.create(MAX_POINTS);
  private long stretchBegan;
  private Counts stable = new Counts();
  private Counts candidate = new Counts();

  /** Takes the points of the steps before. */
  Chart(Instant trialBegan, List<TrialProgress.Point> earlier, Instant timeOfDay) {
    this.beganMillis = trialBegan.toEpochMilli();
    this.stretchBegan = timeOfDay.toEpochMilli();
    points.addAll(earlier);
  }

  void add(boolean isCandidate, Sample sample) {
    (isCandidate ? candidate : stable).add(sample, true);
  }

  /** Ends the present stretch if it is long enough or the last, and has had a request. */
  List<TrialProgress.Point> points(Instant timeOfDay, boolean isLast) {
    long now = timeOfDay.toEpochMilli();
    long length = Math.max(SHORTEST_MILLIS, (now - beganMillis) / PARTS_OF_THE_PAST);
    if ((isLast || now - stretchBegan >= length) && stable.requests() + candidate.requests() > 0) {
      points.add(new TrialProgress.Point(now, stable.figures(), candidate.figures()));
      stretchBegan = now;
      stable = new Counts();
      candidate = new Counts();
    }
    return List.copyOf(points);
  }
}
