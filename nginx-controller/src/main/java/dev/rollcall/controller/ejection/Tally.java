package dev.rollcall.controller.ejection;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.traffic.Sample;
import java.time.Instant;
import java.util.Optional;

/**
 * How one instance's tries have gone. It goes by counts and not by a window of time, so that it
 * works at any rate of requests.
 *
 * @param share of failures, in a moving average over about 20 reports
 * @param lastUnwell when that share was last too high
 */
record Tally(
    double share,
    int grain,
    Instant lastUnwell,
    Instant lastSuccess,
    Instant lastSeen,
    Optional<Streak> streak) {
  static final Tally NONE =
      new Tally(0, 1, Instant.MIN, Instant.MIN, Instant.MIN, Optional.empty());

  private static final int MIN_FAILURES = 5;
  private static final double REPORTS_AVERAGED = 20;
  private static final double MAX_SHARE_WHEN_WELL = 0.1;

  /** Under sampling, successes are missing for this many grains of tries one time in twenty. */
  private static final int CLEAR_LEAD = 3;

  /** In grains. Without a bound, a long outage would count against an instance long after it. */
  private static final int MAX_LEAD = 10;

  /**
   * The tries since a failure, for as long as successes have not overtaken failures: a CUSUM.
   *
   * @param lead of failures over successes
   * @param reports of failures
   * @param began when its earliest failed try did
   */
  record Streak(
      long lead, int reports, long failures, long tries, Instant began, Sample first, Sample last) {
    String cause() {
      return last.failure().orElseThrow();
    }

    private Streak failed(Sample sample) {
      return new Streak(
          Math.min(lead + sample.weight(), (long) MAX_LEAD * sample.grain()),
          reports + 1,
          failures + sample.weight(),
          tries + sample.weight(),
          Comparators.min(began, sample.began()),
          first,
          sample);
    }

    private Streak succeeded(Sample sample) {
      return new Streak(
          lead - sample.weight(), reports, failures, tries + sample.weight(), began, first, last);
    }
  }

  Tally after(Sample sample) {
    boolean failed = sample.failure().isPresent();
    double kept = Math.exp(-sample.weight() / (REPORTS_AVERAGED * sample.grain()));
    double next = share * kept + (failed ? 1 - kept : 0);
    return new Tally(
        next,
        sample.grain(),
        next > MAX_SHARE_WHEN_WELL ? sample.ended() : lastUnwell,
        failed ? lastSuccess : sample.ended(),
        sample.ended(),
        failed
            ? Optional.of(
                streak
                    .orElseGet(() -> new Streak(0, 0, 0, 0, sample.began(), sample, sample))
                    .failed(sample))
            : streak.map(open -> open.succeeded(sample)).filter(open -> open.lead() >= 0));
  }

  /** Its streak, if that clearly shows that most tries fail. */
  Optional<Streak> sickness() {
    return streak.filter(
        open -> open.reports() >= MIN_FAILURES && open.lead() > CLEAR_LEAD * (grain - 1L));
  }

  boolean isWell() {
    return share <= MAX_SHARE_WHEN_WELL && streak.filter(open -> open.lead() >= grain).isEmpty();
  }

  /** Whether this instance answered during a sibling's streak, and did not share its outage. */
  boolean outdid(Streak other) {
    return lastSuccess.isAfter(other.began()) && lastUnwell.isBefore(other.last().began());
  }
}
