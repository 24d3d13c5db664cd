package dev.rollcall.core.bulletin;

import dev.rollcall.core.catalog.Canary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a service's running or last trial.
 *
 * @param beganMillis with the version, tells this trial from others
 * @param waitsFor what keeps the step from ending, as a sentence
 * @param points each stretch of the trial, oldest first
 */
public record TrialProgress(
    String version,
    long beganMillis,
    int step,
    String waitsFor,
    Figures stable,
    Figures candidate,
    List<Point> points) {
  public static final Bulletins.Topic<TrialProgress> TOPIC =
      new Bulletins.Topic<>("trials", TrialProgress.class);

  /**
   * What the gateways saw of one side.
   *
   * @param p95Millis the time within which 95% of the answers began; null if none was timed
   */
  public record Figures(long requests, long errors, @Nullable Long p95Millis) {}

  /** Both sides, from the point before until this one's time. */
  public record Point(long millis, Figures stable, Figures candidate) {}

  public boolean isOf(Canary.Candidate trial) {
    return version.equals(trial.version()) && beganMillis == trial.began().toEpochMilli();
  }
}
