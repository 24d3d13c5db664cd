package dev.rollcall.system.bench;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Collects each run's figures beside those that they are compared with. */
final class Ratios {
  static final int RUNS = Integer.getInteger("runs", 3);

  /** A row of the results, and the ratio that is aimed for, if any. */
  record Measure(String name, boolean moreIsBetter, OptionalDouble target) {
    static Measure atLeast(double target, String name) {
      return new Measure(name, true, OptionalDouble.of(target));
    }

    static Measure atMost(double target, String name) {
      return new Measure(name, false, OptionalDouble.of(target));
    }

    static Measure rate(String name) {
      return new Measure(name, true, OptionalDouble.empty());
    }

    static Measure cost(String name) {
      return new Measure(name, false, OptionalDouble.empty());
    }

    private String verdict(double ratio) {
      return target.stream()
          .mapToObj(
              aim ->
                  "; target %s: %s"
                      .formatted(
                          aim, (moreIsBetter ? ratio >= aim : ratio <= aim) ? "met" : "MISSED"))
          .collect(joining());
    }
  }

  private record Pair(double figure, double other) {
    double ratio() {
      return figure / other;
    }

    @Override
    public String toString() {
      return "%.2f (%.0f to %.0f)".formatted(ratio(), figure, other);
    }
  }

  private final Map<Measure, List<Pair>> byMeasure = new LinkedHashMap<>();

  void add(Measure measure, Number figure, Number other) {
    Pair pair = new Pair(figure.doubleValue(), other.doubleValue());
    System.out.printf("  %s: %s%n", measure.name(), pair);
    byMeasure.computeIfAbsent(measure, first -> new ArrayList<>()).add(pair);
  }

  /** Prints every run, the worst first. */
  void print() {
    byMeasure.forEach(
        (measure, pairs) -> {
          int sign = measure.moreIsBetter() ? 1 : -1;
          List<Pair> sorted =
              pairs.stream().sorted(comparingDouble(each -> sign * each.ratio())).toList();
          System.out.printf(
              "FIGURE %s: %s%s%n", measure.name(), sorted, measure.verdict(sorted.get(0).ratio()));
        });
  }
}
