package dev.rollcall.system.bench;

import static dev.rollcall.system.bench.Deployment.INSTANCES;
import static dev.rollcall.system.bench.Deployment.SERVICES;
import static dev.rollcall.system.bench.Ratios.Measure.atLeast;
import static dev.rollcall.system.bench.Ratios.Measure.atMost;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.PlainNginx;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway of a whole fleet: what it carries, and how soon it follows a change. */
class GatewayBenchmark {
  private static final int TURNS = 4;
  private static final int TURN_SECONDS = 2;

  @AutoClose private final Backend probe = new Backend("probe");
  @AutoClose private final PlainNginx instance = PlainNginx.instance();
  @AutoClose private final PlainNginx handWritten = PlainNginx.proxyTo(instance);
  private final Ratios ratios = new Ratios();
  private Deployment site;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void gateway(boolean alike) {
    Names names = alike ? Names.alike(SERVICES) : Names.varied(SERVICES);
    System.out.println("FIGURE with " + names.kind() + " names:");
    try (Deployment opened = new Deployment(names, List.of())) {
      site = opened;
      site.load("eureka-register", 0, INSTANCES).with("PORT", instance.port()).rateOfOneEach();
      assertThat(site.missing(0, INSTANCES)).isZero();
      rateUnderChanges(15);
      for (int run = 0; run < Ratios.RUNS; run++) {
        measureRates();
        ratios.add(atMost(0.17, "ms from a removal to traffic, of 1,000"), medianDelay(9), 1000);
        try (Child changes = changes()) {
          rate(2);
          ratios.add(atMost(0.72, "the same under changes"), medianDelay(5), 1000);
        }
      }
    }
    ratios.print();
  }

  private void measureRates() {
    Wrk toAll = Wrk.of(site.gateway.url(), "gateway", 0, SERVICES, site.names);
    double plain = 0;
    double quiet = 0;
    double spread = 0;
    double changing = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      plain += Wrk.rateOf(handWritten.url(), TURN_SECONDS) / TURNS;
      quiet += rate(TURN_SECONDS) / TURNS;
      spread += toAll.rate(TURN_SECONDS) / TURNS;
      changing += rateUnderChanges(TURN_SECONDS + 1) / TURNS;
    }
    ratios.add(atLeast(0.9, "requests a second, against a hand-written proxy"), quiet, plain);
    ratios.add(atLeast(0.85, "the same under changes, against quiet"), changing, quiet);
    ratios.add(atLeast(0.9, "the same over 1,000 services, against one"), spread, quiet);
  }

  private long medianDelay(int samples) {
    return Stream.generate(() -> site.removalDelay(probe))
        .limit(samples)
        .sorted()
        .toList()
        .get(samples / 2)
        .toMillis();
  }

  /** The first seconds are left out, so that the changes have been going on. */
  private double rateUnderChanges(int seconds) {
    try (Child changes = changes()) {
      rate(2);
      return rate(seconds);
    } finally {
      site.api.settle();
    }
  }

  /** Of a service that gets no request, since nothing listens at the ports that it moves to. */
  private Child changes() {
    return Wrk.of(site.api.url(), "eureka-register", 0, 10, new Names("", List.of("restless")))
        .inBackground(Contender.CHANGES_A_SECOND);
  }

  private double rate(int seconds) {
    return Wrk.rateOf(site.gateway.url() + "/" + site.names.of(SERVICES / 2) + "/", seconds);
  }
}
