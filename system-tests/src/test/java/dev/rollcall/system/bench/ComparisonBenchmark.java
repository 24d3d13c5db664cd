package dev.rollcall.system.bench;

import static dev.rollcall.system.bench.Contenders.Tuning.NO_FLAGS;
import static dev.rollcall.system.bench.Contenders.Tuning.NO_FLAGS_AND_CACHE;
import static dev.rollcall.system.bench.Contenders.Tuning.OUR_FLAGS;
import static dev.rollcall.system.bench.Contenders.Tuning.OUR_FLAGS_AND_CACHE;
import static dev.rollcall.system.bench.Ratios.Measure.atLeast;
import static dev.rollcall.system.bench.Ratios.Measure.atMost;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.system.bench.Contenders.Tuning;
import dev.rollcall.system.bench.Ratios.Measure;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Rollcall beside two Eurekas, one with Rollcall's JVM flags and one without. Each measure is
 * compared with the better of the two.
 */
class ComparisonBenchmark {
  private static final int TURNS = 3;
  private static final int TURN_SECONDS = 3;
  private static final Duration DELTA_COVERS = ofMinutes(3);
  private static final Names ALIKE = Names.alike(Deployment.SERVICES);
  private static final Names VARIED = Names.varied(Deployment.SERVICES);

  private final Ratios ratios = new Ratios();

  @AfterEach
  void print() {
    ratios.print();
  }

  @Test
  void throughput() {
    for (int run = 0; run < Ratios.RUNS; run++) {
      Names names = run % 2 == 0 ? ALIKE : VARIED;
      System.out.println("With " + names.kind() + " names");
      try (Contender plain = Contender.eureka(NO_FLAGS, names);
          Contender rollcall = Contender.rollcall(OUR_FLAGS, new Etcd(), names);
          Contender tuned = Contender.eureka(OUR_FLAGS, names)) {
        Instant registered = Instant.now();
        List<Contender> all = List.of(plain, rollcall, tuned);
        compare(atLeast(1.0, "cold registrations a second"), rollcall, all, each -> each.coldRate);
        compareHeartbeats(rollcall, all, names);
        compare(atLeast(3, "lookups a second"), rollcall, all, takeTurns(all, "lookup", 10)::get);
        await()
            .atMost(DELTA_COVERS)
            .until(() -> Instant.now().isAfter(registered.plus(DELTA_COVERS)));
        compare(atLeast(3, "deltas a second"), rollcall, all, takeTurns(all, "delta", 4)::get);
        compareMemory(
            rollcall,
            Math.min(
                Contenders.residentMegabytes(plain.server),
                Contenders.residentMegabytes(tuned.server)));
        compare(
            atLeast(0.8, "warm registrations a second that change an instance"),
            rollcall,
            all,
            takeTurns(all, "register", 12)::get);
      }
    }
  }

  @Test
  void start() {
    try (Contender filled = Contender.rollcall(OUR_FLAGS, new Etcd(), ALIKE)) {
      filled.server.close();
      for (int run = 0; run < Ratios.RUNS; run++) {
        compareStart("ms to ready", filled.etcd, OUR_FLAGS, NO_FLAGS);
        compareStart(
            "ms to ready, with a cache", filled.etcd, OUR_FLAGS_AND_CACHE, NO_FLAGS_AND_CACHE);
      }
    }
  }

  private void compareHeartbeats(Contender rollcall, List<Contender> all, Names names) {
    Etcd usual = Etcd.from(Project.setting("ROLLCALL_BENCH_USUAL_ETCD"));
    try (Contender onUsual = Contender.rollcall(OUR_FLAGS, usual, names)) {
      List<Contender> four = Stream.concat(all.stream(), Stream.of(onUsual)).toList();
      Map<Contender, Double> rates = takeTurns(four, "heartbeat", 18);
      compare(atLeast(2.2, "heartbeats a second"), rollcall, all, rates::get);
      compare(atLeast(2.2, "the same on the etcd of scripts/run"), onUsual, all, rates::get);
    }
  }

  /** Short turns, so that a slow spell of the machine hits all. */
  private static Map<Contender, Double> takeTurns(
      List<Contender> all, String operation, int warmUpSeconds) {
    all.forEach(each -> each.load(operation).rate(warmUpSeconds));
    Map<Contender, Double> means = new LinkedHashMap<>();
    for (int turn = 0; turn < TURNS; turn++) {
      all.forEach(
          each -> means.merge(each, each.load(operation).rate(TURN_SECONDS) / TURNS, Double::sum));
    }
    return means;
  }

  private void compare(
      Measure measure, Contender rollcall, List<Contender> all, ToDoubleFunction<Contender> rate) {
    all.forEach(each -> System.out.printf("    %s: %.0f%n", each.name, rate.applyAsDouble(each)));
    ratios.add(
        measure,
        rate.applyAsDouble(rollcall),
        all.stream().filter(each -> each.etcd == null).mapToDouble(rate).max().orElseThrow());
  }

  /** The controller and the gateway run only for this: their reloads would slow Eureka too. */
  private void compareMemory(Contender rollcall, long eureka) {
    ratios.add(
        atMost(0.6, "MB of the registry"), Contenders.residentMegabytes(rollcall.server), eureka);
    Path upstreams = Project.folder("upstreams");
    try (Gateway gateway = new Gateway(upstreams, Map.of());
        Server controller =
            Contenders.controller(rollcall.etcd, rollcall.server, upstreams, gateway)) {
      eventually(() -> assertThat(gateway.generation()).isPositive());
      rollcall.load("heartbeat").rate(20);
      Memory whole = Memory.of(rollcall.server, controller, rollcall.etcd, List.of(gateway));
      System.out.println("    " + whole);
      ratios.add(atMost(1.5, "MB of the whole install"), whole.sum(), eureka);
    }
  }

  private void compareStart(String measure, Etcd etcd, Tuning ours, Tuning own) {
    ratios.add(
        Measure.cost(measure),
        millisToReady(Contenders.registry(ours, etcd)),
        Math.min(millisToReady(Contenders.eureka(ours)), millisToReady(Contenders.eureka(own))));
  }

  private static double millisToReady(Server starting) {
    try (starting) {
      return timed(starting::awaitReady).toMillis();
    }
  }
}
