package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Project.unchecked;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Rollcall and Eureka in turn, on the same work. */
class ComparisonBenchmark {
  private static final int INSTANCES = 10_000;
  private static final int SERVICES = 1000;

  @Test
  void throughput() {
    Map<String, Double> eureka;
    try (Server server = Contenders.eureka().awaitReady()) {
      eureka = measure(server, List.of("eureka"));
    }
    try (Etcd etcd = new Etcd();
        Server server = Contenders.registry(etcd).awaitReady()) {
      measure(server, List.of("native", "eureka"))
          .forEach(
              (name, value) -> compare(name, value, eureka.get(name.replace("native", "eureka"))));
    }
  }

  @Test
  void start() {
    try (Etcd etcd = new Etcd();
        Server shipped = Contenders.registry(etcd).awaitReady()) {
      Contenders.forEach(
          0,
          INSTANCES,
          number -> shipped.api().register("service-" + number % SERVICES, "i" + number, 80));
      shipped.close();
      double eureka = medianStart(Contenders::eureka);
      compare("start to ready, ms", medianStart(() -> Contenders.registry(etcd)), eureka);
      compare(
          "the same with java -jar alone",
          medianStart(() -> Contenders.plainRegistry(etcd)),
          eureka);
    }
  }

  @Test
  void delay() {
    try (Etcd etcd = new Etcd();
        Server writer = Contenders.registry(etcd).awaitReady();
        Server reader = Contenders.registry(etcd).awaitReady()) {
      Contenders.forEach(
          0,
          INSTANCES,
          number -> writer.api().register("service-" + number % SERVICES, "i" + number, 80));
      BlockingQueue<Long> emptied = new LinkedBlockingQueue<>();
      Disposable watch =
          reader.api().stream("/v1/watch?service=probe")
              .filter(line -> line.contains("\"instances\":[]"))
              .subscribe(line -> emptied.add(System.nanoTime()));
      unchecked(emptied::take);
      List<Duration> delays = new ArrayList<>();
      for (int round = 0; round < 1500; round++) {
        writer.api().register("probe", "a", 80);
        eventually(() -> assertThat(reader.api().ids("probe")).isNotEmpty());
        long began = System.nanoTime();
        writer.api().delete(Api.path("probe", "a"));
        delays.add(Duration.ofNanos(unchecked(() -> emptied.poll(10, TimeUnit.SECONDS)) - began));
      }
      watch.dispose();
      figure(
          "Rollcall: deregistration to a watcher on another replica",
          delays.subList(500, delays.size()));
    }
    eurekaDelay("default");
    eurekaDelay("tuned", "--eureka.server.use-read-only-response-cache=false");
  }

  /**
   * Until the server's list shows it. A client sees it at its next poll, by default up to 30 s
   * later.
   */
  private static void eurekaDelay(String label, String... options) {
    try (Server server = Contenders.eureka(options).awaitReady()) {
      Eureka eureka = new Eureka(server.url());
      Contenders.forEach(
          0,
          INSTANCES,
          number ->
              eureka
                  .register(Eureka.instance("service-" + number % SERVICES, "i" + number, 80))
                  .expect(204));
      IntStream.range(0, 10).forEach(number -> eureka.json("/apps/SERVICE-" + number));
      figure(
          "Eureka, " + label + ": cancel to its list",
          Flux.interval(ofSeconds(options.length == 0 ? 3 : 1))
              .take(10)
              .flatMap(
                  number ->
                      Mono.fromCallable(
                              () ->
                                  timed(
                                      () -> {
                                        eureka
                                            .delete("/apps/SERVICE-" + number + "/i" + number)
                                            .expect(200);
                                        eventually(
                                            () ->
                                                assertThat(
                                                        eureka
                                                            .json("/apps/SERVICE-" + number)
                                                            .findValuesAsString("instanceId"))
                                                    .doesNotContain("i" + number));
                                      }))
                          .subscribeOn(Schedulers.boundedElastic()))
              .collectList()
              .block());
    }
  }

  private static Map<String, Double> measure(Server server, List<String> protocols) {
    Map<String, Double> results = new LinkedHashMap<>();
    for (String protocol : protocols) {
      // Long enough to write every instance at least once in this protocol's shape.
      results.put(
          protocol + " changed registrations/s",
          wrk(server, protocol + "-register", 0, INSTANCES).steadyRate());
      results.put(
          protocol + " heartbeats/s",
          wrk(server, protocol + "-heartbeat", 0, INSTANCES).steadyRate());
      results.put(
          protocol + " lookups/s", wrk(server, protocol + "-lookup", 0, INSTANCES).steadyRate());
    }
    System.out.print(
        Shell.run("grep", "^Rss", "/proc/" + server.process().handle().pid() + "/status"));
    results.put("resident MB", (double) Contenders.residentMegabytes(server));
    // These grow the catalog until Eureka's heap is full, so they come last, and are short.
    for (String protocol : protocols) {
      int first = 10_000_000 * (1 + protocols.indexOf(protocol));
      List<Double> rates =
          IntStream.range(0, 4)
              .mapToObj(
                  round ->
                      wrk(server, protocol + "-register", first + round * 1_000_000, 1_000_000)
                          .rate(2))
              .toList();
      System.out.printf("  new %s rounds: %s%n", protocol, rates);
      results.put(protocol + " new registrations/s", Collections.max(rates));
    }
    return results;
  }

  private static Wrk wrk(Server server, String operation, int first, int count) {
    return new Wrk(server.url(), operation, first, count, SERVICES);
  }

  private static double medianStart(Supplier<Server> start) {
    return IntStream.range(0, 3)
        .mapToLong(
            run -> {
              try (Server server = start.get()) {
                return timed(server::awaitReady).toMillis();
              }
            })
        .sorted()
        .toArray()[1];
  }

  private static void compare(String name, double rollcall, double eureka) {
    System.out.printf(
        "FIGURE %-34s Rollcall %7.0f   Eureka %7.0f   ratio %.2f%n",
        name, rollcall, eureka, rollcall / eureka);
  }
}
