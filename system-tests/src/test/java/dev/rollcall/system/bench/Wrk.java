package dev.rollcall.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Load from wrk, through load.lua. */
record Wrk(String url, String operation, int first, int count, Map<String, String> environment) {
  private static final int CALLERS = 32;
  private static final Pattern RATE = Pattern.compile("Requests/sec: +([\\d.]+)");

  /** For the instances with these numbers, which belong to the services in turn. */
  static Wrk of(String url, String operation, int first, int count, Names services) {
    Path file = Project.folder("names").resolve("names");
    Project.write(file, String.join("\n", services.all()));
    return new Wrk(url, operation, first, count, Map.of("NAMES", file.toString()));
  }

  /** Plain GETs of one URL, a second. */
  static double rateOf(String url, int seconds) {
    return rateOf(
        Map.of(), List.of(Project.program("wrk"), "-t1", "-c" + CALLERS, "-d" + seconds, url));
  }

  /** Takes one of the variables that load.lua names. */
  Wrk with(String variable, int value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, String.valueOf(value));
    return new Wrk(url, operation, first, count, more);
  }

  double rate(int seconds) {
    return rateOf(environment, command(CALLERS, seconds, 0));
  }

  /** The rate over one request for each instance. */
  double rateOfOneEach() {
    return rateOf(environment, command(CALLERS, 60, "once"));
  }

  /** Goes round the instances until it is closed. */
  Child inBackground(int perSecond) {
    return new Child(
        "wrk",
        environment,
        command(Ints.constrainToRange(perSecond / 10, 5, 200), 3600, perSecond));
  }

  private static double rateOf(Map<String, String> environment, List<String> command) {
    String output = Shell.run(environment, command);
    assertThat(output).doesNotContain("Non-2xx", "Socket errors");
    return Double.parseDouble(RATE.matcher(output).results().findFirst().orElseThrow().group(1));
  }

  private List<String> command(int connections, int seconds, Object pace) {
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
            connections,
            pace)
        .map(String::valueOf)
        .toList();
  }
}
