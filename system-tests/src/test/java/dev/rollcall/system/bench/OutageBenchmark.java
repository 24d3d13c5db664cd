package dev.rollcall.system.bench;

import static java.time.Duration.ofSeconds;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whether a whole fleet is kept while its heartbeats do not arrive. */
class OutageBenchmark {
  @AutoClose private final Deployment site = new Deployment();
  @AutoClose private final BeatingFleet fleet = new BeatingFleet(site, Deployment.INSTANCES, 10);

  @Test
  void fleetCutOff() {
    fleet.surviveCutOff(ofSeconds(60));
  }
}
