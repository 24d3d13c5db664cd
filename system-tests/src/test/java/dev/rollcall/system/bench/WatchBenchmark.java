package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Parallel;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.StalledWatchers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAccumulator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Other requests, and memory, beside watchers that never read. */
class WatchBenchmark {
  private static final int INSTANCES = 3000;

  @AutoClose private final Etcd etcd = new Etcd();
  @AutoClose private final Server registry = Contenders.registry(etcd).awaitReady();
  private final Api api = registry.api();

  @ParameterizedTest
  @CsvSource({"1000, 1", "1000, 300", "10000, 300"})
  void watchers(int count, int services) {
    Parallel.forEach(
        0, INSTANCES, number -> api.register("service-" + number % services, "i" + number, 80));
    api.register("bystander", "a", 80);
    List<Duration> delays = new ArrayList<>();
    AtomicLong resident = new AtomicLong();
    DoubleAccumulator open = new DoubleAccumulator(Math::max, 0);
    Disposable changing =
        Flux.range(0, Integer.MAX_VALUE)
            .flatMap(
                number ->
                    Mono.fromRunnable(() -> change(number, services))
                        .subscribeOn(Schedulers.boundedElastic())
                        .then(Mono.delay(ofMillis(20))),
                4)
            .subscribe();
    CompletableFuture<StalledWatchers> stalled =
        CompletableFuture.supplyAsync(() -> new StalledWatchers(registry, count, number -> ""));

    throughout(
        ofSeconds(40),
        () -> {
          delays.add(timed(() -> api.heartbeat("bystander", "a").expect(204)));
          delays.add(timed(() -> api.lookup("bystander")));
          delays.add(timed(() -> api.register("bystander", "b", 1 + delays.size())));
          resident.accumulateAndGet(Contenders.residentMegabytes(registry), Math::max);
          open.accumulate(registry.metric("rollcall_watchers"));
        });

    changing.dispose();
    figure("other requests beside " + count + " watchers of " + services + " services", delays);
    System.out.printf(
        "FIGURE   at most %d MB resident and %.0f watchers open; %.0f changes; %.0f watchers"
            + " dropped%n",
        resident.get(),
        open.get(),
        registry.metric("rollcall_instance_changes_total{kind=\"changed\"}"),
        registry.metric("rollcall_watchers_dropped_total"));
    stalled.join().close();
  }

  private void change(int number, int services) {
    int instance = number % INSTANCES;
    api.register("service-" + instance % services, "i" + instance, 81 + number / INSTANCES);
  }
}
