package dev.rollcall.system.bench;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects each run's figures beside those that they are compared with. */
final class Ratios {
  static final int RUNS = Integer.getInteger("runs", 3);

  private record Pair(double figure, double other) {
    double ratio() {
      return figure / other;
    }

    @Override
    public String toString() {
      return "%.2f (%.0f to %.0f)".formatted(ratio(), figure, other);
    }
  }

  private final Map<String, List<Pair>> byMeasure = new LinkedHashMap<>();

  void add(String measure, Number figure, Number other) {
    Pair pair = new Pair(figure.doubleValue(), other.doubleValue());
    System.out.printf("  %s: %s%n", measure, pair);
    byMeasure.computeIfAbsent(measure, first -> new ArrayList<>()).add(pair);
  }

  /** Prints every run, lowest ratio first. */
  void print() {
    byMeasure.forEach(
        (measure, pairs) ->
            System.out.printf(
                "FIGURE %s: %s%n",
                measure, pairs.stream().sorted(comparingDouble(Pair::ratio)).toList()));
  }
}
