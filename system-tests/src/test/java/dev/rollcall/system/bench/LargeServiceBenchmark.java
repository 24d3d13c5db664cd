package dev.rollcall.system.bench;

import dev.rollcall.system.bench.Ratios.Measure;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Server;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Changes to one service of 5,000 instances, beside changes to as many in services of ten. */
class LargeServiceBenchmark {
  private static final int INSTANCES = 5000;

  @AutoClose private final Etcd etcd = new Etcd();
  @AutoClose private final Server registry = Contenders.registry(etcd).awaitReady();

  @Test
  void largeService() {
    Wrk large = registrations(new Names("", List.of("large")));
    Wrk small = registrations(Names.alike(INSTANCES / 10));
    large.rate(15);
    small.rate(15);
    Ratios ratios = new Ratios();
    for (int run = 0; run < Ratios.RUNS; run++) {
      ratios.add(
          Measure.rate("changes a second in a service of 5,000, against those of 10"),
          large.rate(3),
          small.rate(3));
    }
    ratios.print();
  }

  private Wrk registrations(Names services) {
    return Wrk.of(registry.url(), "native-register", 0, INSTANCES, services);
  }
}
