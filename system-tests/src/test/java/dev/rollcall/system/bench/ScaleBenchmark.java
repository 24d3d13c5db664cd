package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.rollcall.system.bench.Ratios.Measure;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;

/** 100,000 instances that send heartbeats, over four pools, beside 10,000 in the same layout. */
class ScaleBenchmark {
  private static final List<String> POOLS = List.of("north", "east", "south", "west");
  private static final int TTL_SECONDS = 30;
  private static final int WATCHERS = 1000;
  private static final int MINUTES = Integer.getInteger("minutes", 10);

  private final Ratios ratios = new Ratios();

  @Test
  void scale() {
    Memory small;
    try (Deployment site = new Deployment(Names.alike(1000), POOLS);
        BeatingFleet fleet = new BeatingFleet(site, 10_000, TTL_SECONDS)) {
      small = underChanges(site, 10_000, 1);
    }
    try (Deployment site = new Deployment(Names.alike(10_000), POOLS);
        BeatingFleet fleet = new BeatingFleet(site, 100_000, TTL_SECONDS)) {
      Memory large = underChanges(site, 100_000, MINUTES);
      ratios.add(Measure.atMost(10, "MB at 100,000, against 10,000"), large.sum(), small.sum());
      ratios.print();
      fleet.surviveRegistryOutage(ofSeconds(60));
      System.out.println("FIGURE after the outage: " + site.memory());
      fetchEurekasLists(site);
      fleet.surviveCutOff(ofSeconds(60));
    }
  }

  /** Gives the most memory that the install had at the end of a minute. */
  private static Memory underChanges(Deployment site, int instances, int minutes) {
    List<Duration> delays = new ArrayList<>();
    List<Duration> expiries = new ArrayList<>();
    List<Memory> memory = new ArrayList<>();
    AtomicLong changed = new AtomicLong();
    Disposable watchers = watch(site);
    Disposable changes =
        Flux.interval(ofMillis(50))
            .onBackpressureBuffer()
            .flatMap(
                tick ->
                    Mono.fromRunnable(() -> change(site, tick))
                        .subscribeOn(Schedulers.boundedElastic())
                        .thenReturn(tick),
                8)
            .subscribe(done -> changed.incrementAndGet());
    Stopwatch running = Stopwatch.createStarted();
    try (Backend probe = new Backend("probe")) {
      for (int minute = 1; minute <= minutes; minute++) {
        expiries.add(site.expiryDelay());
        throughout(
            ofMinutes(minute).minus(running.elapsed()), () -> delays.add(site.removalDelay(probe)));
        memory.add(site.memory());
        System.out.printf("  minute %d: %s%n", minute, memory.get(minute - 1));
      }
    } finally {
      changes.dispose();
      watchers.dispose();
    }
    double rate = changed.get() * 1000.0 / running.elapsed().toMillis();
    figure(
        "a removal to traffic, at %d instances and %.1f changes a second"
            .formatted(instances, rate),
        delays);
    figure("the end of a lone instance's TTL to its removal", expiries);
    long expired = site.missing(0, instances);
    Memory most = Collections.max(memory, comparing(Memory::sum));
    System.out.printf(
        "FIGURE   %d false expiries; at most %s; live heap %.0f MB in the registry, %.0f MB in the"
            + " controller; render %.0f ms%n",
        expired,
        most,
        Contenders.liveMegabytes(site.registry),
        Contenders.liveMegabytes(site.controller),
        1000
            * site.controller.metric("rollcall_render_seconds_sum")
            / site.controller.metric("rollcall_render_seconds_count"));
    assertThat(rate).as("changes a second").isGreaterThan(19);
    assertThat(expired).as("false expiries").isZero();
    assertThat(site.controller.process().log())
        .as("keeping, which would hide a false expiry")
        .doesNotContain("Keeping instances");
    return most;
  }

  /** For three minutes after a replica's start, its delta lists every instance too. */
  private static void fetchEurekasLists(Deployment site) {
    for (String type : List.of("application/json", "application/xml")) {
      for (String path : List.of("/eureka/apps", "/eureka/apps/delta")) {
        figure(
            path + " as " + type,
            timed(() -> site.api.get(path, "Accept", type, "Accept-Encoding", "gzip").expect(200)));
      }
    }
    System.out.printf(
        "FIGURE   then %d MB resident in the registry, and %.0f MB of live heap%n",
        Contenders.residentMegabytes(site.registry), Contenders.liveMegabytes(site.registry));
  }

  private static Disposable watch(Deployment site) {
    return Flux.range(0, WATCHERS)
        .flatMap(
            number ->
                HttpClient.newConnection()
                    .get()
                    .uri(site.api.url() + "/v1/watch?service=" + site.names.of(number))
                    .responseContent(),
            WATCHERS)
        .subscribe();
  }

  /** An instance joins one service, and leaves the one that it joined two seconds before. */
  private static void change(Deployment site, long tick) {
    if (tick % 2 == 0) {
      site.api.register(site.names.of(tick / 2 + 21), "extra", 80);
    } else {
      site.api.delete(Api.path(site.names.of(tick / 2), "extra")).expect(204);
    }
  }
}
