package dev.rollcall.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Load from wrk, through load.lua. */
record Wrk(String url, String operation, int first, int count, int services) {
  private static final int CALLERS = 32;
  private static final Pattern RATE = Pattern.compile("Requests/sec: +([\\d.]+)");

  /** Plain GETs of one URL, a second. */
  static double rateOf(String url, int seconds) {
    return rateOf(List.of(Project.program("wrk"), "-t1", "-c" + CALLERS, "-d" + seconds, url));
  }

  double rate(int seconds) {
    return rateOf(command(CALLERS, seconds, 0));
  }

  /** The rate over one request for each instance. */
  double rateOfOneEach() {
    return rateOf(command(CALLERS, 60, "once"));
  }

  /** Goes round the instances until it is closed. */
  Child inBackground(int perSecond) {
    return new Child("wrk", Map.of(), command(Math.min(200, perSecond), 3600, perSecond));
  }

  private static double rateOf(List<String> command) {
    String output = Shell.run(Map.of(), command);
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
            services,
            connections,
            pace)
        .map(String::valueOf)
        .toList();
  }
}
