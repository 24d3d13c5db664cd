package dev.rollcall.controller.canary;

import com.google.common.primitives.Ints;
import dev.rollcall.core.routes.CanaryRules;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.statistics.interval.BinomialConfidenceInterval;
import org.apache.commons.statistics.interval.Interval;

/** Compares a candidate's tries with the stable version's over the same time. */
record Comparison(Counts stable, Counts candidate, CanaryRules rules) {
  /** The chance that an interval misses. It is small, since a trial looks many times. */
  private static final double TO_FAIL = 0.001;

  private static final double TO_PASS = 0.1;

  /** Fewer may be one hiccup, whatever the intervals say. */
  private static final int MIN_ERRORS = 5;

  private static final int MIN_TIMED = 20;
  private static final long MIN_SLOWDOWN_MILLIS = 50;

  /** Two, since no interval is narrow at the edge between a service's quick and slow requests. */
  private static final List<Integer> SLOW_PERCENTILES = List.of(95, 90);

  private record Range(double low, double high) {}

  /** Why the candidate is clearly worse than the rules allow, if it is. */
  Optional<String> fault() {
    if (candidate.errors() >= MIN_ERRORS
        && errorIncrease(TO_FAIL).low() > rules.maxErrorIncrease() / 100) {
      return Optional.of(errors());
    }
    return SLOW_PERCENTILES.stream()
        .filter(
            slow ->
                isTimed()
                    && millis(candidate, slow, TO_FAIL).low()
                        > limit(millis(stable, slow, TO_FAIL).high()))
        .findFirst()
        .map(this::times);
  }

  boolean isClearlyGood() {
    return errorIncrease(TO_PASS).high() <= rules.maxErrorIncrease() / 100
        && isTimed()
        && SLOW_PERCENTILES.stream()
            .allMatch(
                slow ->
                    millis(candidate, slow, TO_PASS).high()
                        <= limit(millis(stable, slow, TO_PASS).low()));
  }

  String describe() {
    return isTimed() ? errors() + "; " + times(SLOW_PERCENTILES.get(0)) : errors();
  }

  private String errors() {
    return String.format(
        Locale.ROOT,
        "%d of its %d requests failed (%.1f%%), against %d of %d for the stable version (%.1f%%)",
        candidate.errors(),
        candidate.requests(),
        100 * candidate.errorShare(),
        stable.errors(),
        stable.requests(),
        100 * stable.errorShare());
  }

  private String times(int percentile) {
    return "its slowest %d%% of requests took %d ms or more, against %d ms for the stable version"
        .formatted(100 - percentile, candidate.millisAt(percentile), stable.millisAt(percentile));
  }

  /** Newcombe's interval for the difference of two shares. */
  private Range errorIncrease(double risk) {
    Range own = errorShare(candidate, risk);
    Range usual = errorShare(stable, risk);
    double difference = candidate.errorShare() - stable.errorShare();
    return new Range(
        difference
            - Math.hypot(candidate.errorShare() - own.low(), usual.high() - stable.errorShare()),
        difference
            + Math.hypot(own.high() - candidate.errorShare(), stable.errorShare() - usual.low()));
  }

  /** Gateways sample errors and successes apart, so this bounds the lines and scales the odds. */
  private Range errorShare(Counts side, double risk) {
    int errorWeight = Math.max(stable.errorWeight(), candidate.errorWeight());
    int successWeight = Math.max(stable.successWeight(), candidate.successWeight());
    long errors = side.errors() / errorWeight;
    Range lines = share(errors, errors + side.successes() / successWeight, risk);
    DoubleUnaryOperator scale =
        share -> share * errorWeight / (share * errorWeight + (1 - share) * successWeight);
    return new Range(scale.applyAsDouble(lines.low()), scale.applyAsDouble(lines.high()));
  }

  private boolean isTimed() {
    return stable.timed() >= MIN_TIMED && candidate.timed() >= MIN_TIMED;
  }

  /** Bounds a percentile by the ranks that it may have. */
  private static Range millis(Counts side, int percentile, double risk) {
    Range rank = share(Math.round(side.timed() * percentile / 100.0), side.timed(), risk);
    return new Range(
        (double) side.millisAt(100 * rank.low()), (double) side.millisAt(100 * rank.high()));
  }

  private double limit(double stableMillis) {
    return Math.max(stableMillis * rules.maxSlowdown(), stableMillis + MIN_SLOWDOWN_MILLIS);
  }

  private static Range share(long part, long whole, double risk) {
    if (whole == 0) {
      return new Range(0, 1);
    }
    Interval wilson =
        BinomialConfidenceInterval.WILSON_SCORE.fromErrorRate(
            Ints.saturatedCast(whole), Ints.saturatedCast(part), risk);
    return new Range(wilson.getLowerBound(), wilson.getUpperBound());
  }
}
