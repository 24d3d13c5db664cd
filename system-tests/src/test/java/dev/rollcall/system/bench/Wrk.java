package dev.rollcall.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Load from wrk, through load.lua. */
record Wrk(String url, String operation, int first, int count, int services) {
  private static final int ROUND_SECONDS = 5;
  private static final int MIN_ROUNDS = 12;
  private static final int MAX_ROUNDS = 36;
  private static final int WINDOW = 4;
  private static final Pattern RATE = Pattern.compile("Requests/sec: +([\\d.]+)");

  /**
   * Runs rounds until a window of them is at most 4% faster than the window before, and gives the
   * mean of the best window. The minimum keeps a pause in the warm-up from passing for its end.
   */
  double steadyRate() {
    List<Double> rates = new ArrayList<>();
    do {
      rates.add(rate(ROUND_SECONDS));
    } while (rates.size() < MIN_ROUNDS
        || (rates.size() < MAX_ROUNDS && mean(rates, 0) > 1.04 * mean(rates, WINDOW)));
    System.out.printf("  %s rounds: %s%n", operation, rates.stream().map(Math::round).toList());
    return IntStream.rangeClosed(0, rates.size() - WINDOW)
        .mapToDouble(skipLast -> mean(rates, skipLast))
        .max()
        .orElseThrow();
  }

  double rate(int seconds) {
    String output = Shell.run(Map.of(), command(32, seconds, 0));
    assertThat(output).doesNotContain("Non-2xx", "Socket errors");
    return Double.parseDouble(RATE.matcher(output).results().findFirst().orElseThrow().group(1));
  }

  /** Goes round the instances until it is closed. */
  Child inBackground(int perSecond) {
    return new Child("wrk", Map.of(), command(200, 3600, perSecond));
  }

  private List<String> command(int connections, int seconds, int perSecond) {
    return Stream.of(
            Project.program("wrk"),
            "-t1",
            "-c" + connections,
            "-d" + seconds,
            "--timeout",
            "10s",
            "-s",
            Project.ROOT + "/system-tests/src/test/resources/load.lua",
            url,
            "--",
            operation,
            first,
            count,
            services,
            perSecond)
        .map(String::valueOf)
        .toList();
  }

  private static double mean(List<Double> rates, int skipLast) {
    return rates.subList(rates.size() - skipLast - WINDOW, rates.size() - skipLast).stream()
        .mapToDouble(rate -> rate)
        .average()
        .orElseThrow();
  }
}
