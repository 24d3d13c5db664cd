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
import dev.rollcall.system.rig.Parallel;
import dev.rollcall.system.rig.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** How soon a removal shows, in Rollcall and in Eureka. */
class DelayBenchmark {
  private static final int INSTANCES = 10_000;
  private static final int SERVICES = 1000;

  @Test
  void delay() {
    try (Etcd etcd = new Etcd();
        Server writer = Contenders.registry(etcd).awaitReady();
        Server reader = Contenders.registry(etcd).awaitReady()) {
      Parallel.forEach(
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
    try (Server server = Contenders.eureka(Contenders.Tuning.NO_FLAGS, options).awaitReady()) {
      Eureka eureka = new Eureka(server.url());
      Parallel.forEach(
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
}
