package dev.rollcall.system.bench;

import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.PlainNginx;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The gateway's throughput with and without the request metrics. */
class CountingBenchmark {
  @Test
  void counting() {
    try (PlainNginx instance = PlainNginx.instance();
        Stack with = new Stack();
        Stack without =
            new Stack(List.of(new Etcd()), "--rollcall.gateway.traffic-metrics=false")) {
      for (Stack stack : List.of(with, without)) {
        stack.api.register("page", "a", instance.port());
        stack.api.settle();
        rate(stack, 10);
      }
      List<Double> ratios =
          IntStream.range(0, 15)
              .mapToObj(round -> rate(with, 1) / rate(without, 1))
              .sorted()
              .toList();
      System.out.printf(
          "FIGURE with metrics against without: median %.2f, from %.2f to %.2f%n",
          ratios.get(7), ratios.get(0), ratios.get(14));
    }
  }

  private static double rate(Stack stack, int seconds) {
    return Wrk.rateOf(stack.gateway.url() + "/page/", seconds);
  }
}
