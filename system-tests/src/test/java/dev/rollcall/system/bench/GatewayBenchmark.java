package dev.rollcall.system.bench;

import static dev.rollcall.system.bench.Deployment.INSTANCES;
import static dev.rollcall.system.bench.Deployment.SERVICES;
import static dev.rollcall.system.rig.Waits.figure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.PlainNginx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The gateway of a whole fleet: how soon it follows a change, and what it carries. */
class GatewayBenchmark {
  /** nginx searches its upstreams in order, and this one is in the middle. */
  private static final String SERVICE = "service-54a";

  private static final int TURNS = 4;
  private static final int TURN_SECONDS = 4;

  @AutoClose private final Deployment site = new Deployment();
  @AutoClose private final Backend probe = new Backend("probe");
  @AutoClose private final PlainNginx instance = PlainNginx.instance();
  @AutoClose private final PlainNginx handWritten = PlainNginx.proxyTo(instance);
  private final Wrk registrations =
      new Wrk(site.api.url(), "eureka-register", 0, INSTANCES, SERVICES);
  private final Ratios ratios = new Ratios();

  @Test
  void gateway() {
    registrations.rateOfOneEach();
    assertThat(site.missing(0, INSTANCES)).isZero();
    site.api.register(SERVICE, "a", instance.port());
    site.api.settle();
    rateUnderChanges(20);
    for (int run = 0; run < Ratios.RUNS; run++) {
      measureRates();
      measureDelays("a change to traffic");
    }
    try (Child changes = changes()) {
      measureDelays("the same under changes");
    }
    ratios.print();
  }

  private void measureRates() {
    double plain = 0;
    double quiet = 0;
    double changing = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      plain += Wrk.rateOf(handWritten.url(), TURN_SECONDS) / TURNS;
      quiet += rate(TURN_SECONDS) / TURNS;
      changing += rateUnderChanges(TURN_SECONDS) / TURNS;
    }
    ratios.add("requests a second, against a hand-written proxy", quiet, plain);
    ratios.add("the same under changes, against quiet", changing, quiet);
  }

  private void measureDelays(String name) {
    List<Duration> delays = new ArrayList<>();
    for (int round = 0; round < 15; round++) {
      delays.add(site.arrivalDelay(probe));
      delays.add(site.removalDelay(probe));
    }
    figure(name, delays);
  }

  /** The first second is left out, so that the changes have been going on. */
  private double rateUnderChanges(int seconds) {
    try (Child changes = changes()) {
      rate(1);
      return rate(seconds);
    } finally {
      site.api.settle();
    }
  }

  private Child changes() {
    return registrations.inBackground(Contender.CHANGES_A_SECOND);
  }

  private double rate(int seconds) {
    return Wrk.rateOf(site.gateway.url() + "/" + SERVICE + "/", seconds);
  }
}
