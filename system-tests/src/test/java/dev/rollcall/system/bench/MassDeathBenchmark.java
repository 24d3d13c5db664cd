package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Half of a fleet dies at once. */
class MassDeathBenchmark {
  private static final int INSTANCES = Deployment.INSTANCES;

  @AutoClose private final Deployment site = new Deployment();
  private final Server registry = site.registry;

  @Test
  void massDeath() {
    int half = INSTANCES / 2;
    Wrk dying = site.load("native-heartbeat", half, half);
    try (Child living = beating(0, half)) {
      beating(half, half).close();
      // Renewing all in a rush makes their leases end together.
      dying.rate(2);
      eventually(() -> assertThat(registry.metric("rollcall_instances")).isLessThan(INSTANCES));
      try (Child late = dying.inBackground(2000)) {
        throughout(
            ofSeconds(25),
            () ->
                assertThat(List.of(living.handle(), late.handle()))
                    .allMatch(ProcessHandle::isAlive));
      }
      // A heartbeat that comes before the delete renews the lease, however late it is.
      System.out.printf(
          "FIGURE %d left before a late heartbeat came%n", site.missing(half, INSTANCES));
      eventually(() -> assertThat(registry.metric("rollcall_instances")).isLessThanOrEqualTo(half));
      System.out.printf(
          "FIGURE of 5,000 that died, %d are gone; of the other 5,000, %d%n",
          site.missing(half, INSTANCES), site.missing(0, half));
      assertThat(site.missing(half, INSTANCES)).isEqualTo(half);
      assertThat(site.missing(0, half)).as("false expiries").isZero();
      assertThat(site.controller.process().log())
          .as("keeping, which would hide a false expiry")
          .doesNotContain("Keeping instances");
    }
  }

  /** Nothing listens where these instances say, so the reaper can keep none. */
  private Child beating(int first, int count) {
    // Warm first, with long leases: a cold JVM on a shared core is no fleet's steady state.
    site.load("native-register", first, count).rateOfOneEach();
    return site.beating(first, count, Project.freePort(), 10);
  }
}
