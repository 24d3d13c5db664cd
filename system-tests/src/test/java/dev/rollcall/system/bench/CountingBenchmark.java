package dev.rollcall.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The gateway's throughput with and without the request metrics. */
class CountingBenchmark {
  private static final Pattern RATE = Pattern.compile("Requests/sec: +([\\d.]+)");

  @Test
  void counting() {
    Path page = Project.folder("page");
    Project.write(
        page.resolve("rollcall.conf"),
        "map '' $rollcall_generation { default 1; } server { include listen-default.conf; return"
            + " 200 ok; }");
    try (Gateway instance = new Gateway(page, Map.of("GATEWAY_WORKERS", "1"));
        Stack with = new Stack();
        Stack without =
            new Stack(List.of(new Etcd()), "--rollcall.gateway.traffic-metrics=false")) {
      for (Stack stack : List.of(with, without)) {
        stack.api.register("page", "a", URI.create(instance.url()).getPort());
        stack.api.settle();
        rate(stack, 15);
      }
      List<Double> ratios =
          IntStream.range(0, 15)
              .mapToObj(round -> rate(with, 4) / rate(without, 4))
              .sorted()
              .toList();
      System.out.printf(
          "FIGURE with metrics against without: median %.2f, from %.2f to %.2f%n",
          ratios.get(7), ratios.get(0), ratios.get(14));

      with.controller.process().kill();
      ratios =
          IntStream.range(0, 7)
              .mapToObj(round -> rate(with, 4) / rate(without, 4))
              .sorted()
              .toList();
      System.out.printf(
          "FIGURE the same with no controller: median %.2f; %.0f requests a second%n",
          ratios.get(3), rate(with, 4));
    }
  }

  private static double rate(Stack stack, int seconds) {
    String output =
        Shell.run(
            Project.program("wrk"), "-t1", "-c32", "-d" + seconds, stack.gateway.url() + "/page/");
    assertThat(output).doesNotContain("Non-2xx", "Socket errors");
    return Double.parseDouble(RATE.matcher(output).results().findFirst().orElseThrow().group(1));
  }
}
