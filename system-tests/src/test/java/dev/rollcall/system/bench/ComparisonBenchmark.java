package dev.rollcall.system.bench;

import static dev.rollcall.system.bench.Contenders.Tuning.NO_FLAGS;
import static dev.rollcall.system.bench.Contenders.Tuning.NO_FLAGS_AND_CACHE;
import static dev.rollcall.system.bench.Contenders.Tuning.OUR_FLAGS;
import static dev.rollcall.system.bench.Contenders.Tuning.OUR_FLAGS_AND_CACHE;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.bench.Contenders.Tuning;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Rollcall beside two Eurekas, one with Rollcall's JVM flags and one without. Each measure is
 * compared with the better of the two.
 */
class ComparisonBenchmark {
  private static final int TURNS = 4;
  private static final int TURN_SECONDS = 4;

  private final Ratios ratios = new Ratios();

  @AfterEach
  void print() {
    System.out.print(Shell.run(Project.program("etcd"), "--version"));
    ratios.print();
  }

  @Test
  void throughput() {
    for (int run = 0; run < Ratios.RUNS; run++) {
      try (Contender plain = Contender.eureka(NO_FLAGS);
          Contender rollcall = Contender.rollcall(OUR_FLAGS);
          Contender tuned = Contender.eureka(OUR_FLAGS)) {
        List<Contender> all = List.of(plain, rollcall, tuned);
        compare("cold registrations a second", all, each -> each.coldRate);
        Map<String, Double> eureka = new LinkedHashMap<>();
        eureka.put("heartbeat", takeTurns(all, "heartbeat", 40));
        eureka.put("lookup", takeTurns(all, "lookup", 12));
        // By now the first registrations have left the three minutes that a delta covers.
        eureka.put("delta", takeTurns(all, "delta", 8));
        long least =
            Math.min(
                Contenders.residentMegabytes(plain.server),
                Contenders.residentMegabytes(tuned.server));
        ratios.add("resident MB", Contenders.residentMegabytes(rollcall.server), least);
        if (run == Ratios.RUNS - 1) {
          measureWholeInstall(rollcall, eureka, least);
          takeTurns(all, "register", 12);
        }
      }
    }
  }

  @Test
  void start() {
    for (int run = 0; run < Ratios.RUNS; run++) {
      ratios.add(
          "cold registrations a second, with a cache",
          coldRate(Contender.rollcall(OUR_FLAGS_AND_CACHE)),
          Math.max(
              coldRate(Contender.eureka(NO_FLAGS_AND_CACHE)),
              coldRate(Contender.eureka(OUR_FLAGS_AND_CACHE))));
    }
    try (Contender filled = Contender.rollcall(OUR_FLAGS)) {
      filled.server.close();
      for (int run = 0; run < Ratios.RUNS; run++) {
        compareStart("ms to ready", filled.etcd, OUR_FLAGS, NO_FLAGS);
        compareStart(
            "ms to ready, with a cache", filled.etcd, OUR_FLAGS_AND_CACHE, NO_FLAGS_AND_CACHE);
      }
    }
  }

  /** Short turns, so that a slow spell of the machine hits all. Gives Eureka's better rate. */
  private double takeTurns(List<Contender> all, String operation, int warmUpSeconds) {
    all.forEach(each -> each.load(operation).rate(warmUpSeconds));
    Map<Contender, Double> means = new LinkedHashMap<>();
    for (int turn = 0; turn < TURNS; turn++) {
      all.forEach(
          each -> means.merge(each, each.load(operation).rate(TURN_SECONDS) / TURNS, Double::sum));
    }
    return compare(operation + " requests a second", all, means::get);
  }

  private double compare(String measure, List<Contender> all, ToDoubleFunction<Contender> rate) {
    double rollcall = 0;
    double eureka = 0;
    for (Contender each : all) {
      System.out.printf("    %s: %.0f%n", each.name, rate.applyAsDouble(each));
      if (each.etcd == null) {
        eureka = Math.max(eureka, rate.applyAsDouble(each));
      } else {
        rollcall = rate.applyAsDouble(each);
      }
    }
    ratios.add(measure, rollcall, eureka);
    return eureka;
  }

  /** The controller and the gateway join late: their reloads would slow Eureka's turns too. */
  private void measureWholeInstall(Contender rollcall, Map<String, Double> eureka, long megabytes) {
    Path upstreams = Project.folder("upstreams");
    try (Gateway gateway = new Gateway(upstreams, Map.of());
        Server controller =
            Contenders.controller(rollcall.etcd, rollcall.server, upstreams, gateway)) {
      eventually(() -> assertThat(gateway.generation()).isPositive());
      rollcall.load("heartbeat").rate(15);
      eureka.forEach(
          (operation, rate) ->
              ratios.add(
                  "whole install: " + operation + " requests a second",
                  rollcall.load(operation).rate(2 * TURN_SECONDS),
                  rate));
      List<Long> parts =
          List.of(
              Contenders.residentMegabytes(rollcall.server),
              Contenders.residentMegabytes(controller),
              Contenders.familyMegabytes(rollcall.etcd.process()),
              Contenders.familyMegabytes(gateway.process()));
      System.out.printf("    MB of the registry, controller, etcd and gateway: %s%n", parts);
      ratios.add(
          "whole install: resident MB", parts.stream().mapToLong(part -> part).sum(), megabytes);
    }
  }

  private void compareStart(String measure, Etcd etcd, Tuning ours, Tuning own) {
    ratios.add(
        measure,
        millisToReady(Contenders.registry(ours, etcd)),
        Math.min(millisToReady(Contenders.eureka(ours)), millisToReady(Contenders.eureka(own))));
  }

  private static double millisToReady(Server starting) {
    try (starting) {
      return timed(starting::awaitReady).toMillis();
    }
  }

  private static double coldRate(Contender contender) {
    try (contender) {
      return contender.coldRate;
    }
  }
}
