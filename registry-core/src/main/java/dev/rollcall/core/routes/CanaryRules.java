package dev.rollcall.core.routes;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import com.google.common.math.DoubleMath;
import com.google.common.primitives.Doubles;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.input.Fields;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * How a service's new versions are tried.
 *
 * @param steps rising percents
 * @param maxErrorIncrease in percentage points
 * @param maxSlowdown a factor
 */
public record CanaryRules(
    List<Integer> steps,
    Duration interval,
    int minRequests,
    double maxErrorIncrease,
    double maxSlowdown) {
  public static final CanaryRules USUAL = new CanaryRules(List.of(5, 25), ofSeconds(60), 50, 2, 2);
  private static final int MAX_STEPS = 20;

  static CanaryRules parse(Fields fields) {
    fields.allowOnly(
        List.of("steps", "interval", "minRequests", "maxErrorIncrease", "maxSlowdown"), List.of());
    int minRequests = fields.integer("minRequests").orElse(USUAL.minRequests);
    Limits.requireBetween("canary.minRequests", minRequests, 0, 10_000_000);
    return new CanaryRules(
        fields.node("steps").map(given -> steps(fields.commaList("steps"))).orElse(USUAL.steps),
        fields
            .text("interval")
            .map(text -> Fields.duration("canary.interval", text, ofSeconds(1), Duration.ofDays(1)))
            .orElse(USUAL.interval),
        minRequests,
        fields
            .text("maxErrorIncrease")
            .map(text -> number("maxErrorIncrease", text, "%", 0, 100))
            .orElse(USUAL.maxErrorIncrease),
        fields
            .text("maxSlowdown")
            .map(text -> number("maxSlowdown", text, "[xX]", 1, 1000))
            .orElse(USUAL.maxSlowdown));
  }

  public String describe() {
    return "tries new versions at %s, for %d s and %d requests each"
        .formatted(
            steps.stream().map(step -> step + "%").collect(joining(", ")),
            interval.toSeconds(),
            minRequests);
  }

  private static List<Integer> steps(List<String> texts) {
    List<Double> steps = texts.stream().map(text -> number("steps", text, "%", 1, 100)).toList();
    if (steps.isEmpty()
        || steps.size() > MAX_STEPS
        || !steps.stream().allMatch(DoubleMath::isMathematicalInteger)
        || !Comparators.isInStrictOrder(steps, Comparator.naturalOrder())) {
      throw new InvalidInputException(
          "canary.steps",
          "must be 1 to " + MAX_STEPS + " rising whole percents, such as [5, 25], not " + texts);
    }
    return steps.stream().map(Double::intValue).toList();
  }

  /** Takes a pattern for the unit that may follow the number. */
  private static double number(String field, String text, String unit, int min, int max) {
    Double value = Doubles.tryParse(text.replaceFirst(" *" + unit + "$", ""));
    if (value == null || !(value >= min && value <= max)) {
      throw new InvalidInputException(
          "canary." + field, "must be a number from %d to %d, not %s".formatted(min, max, text));
    }
    return value;
  }
}
