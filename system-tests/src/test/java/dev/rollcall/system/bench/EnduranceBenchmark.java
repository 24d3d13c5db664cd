package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;

/** The whole of Rollcall under a fleet's load. */
class EnduranceBenchmark {
  private static final int INSTANCES = Deployment.INSTANCES;
  private static final int SERVICES = Deployment.SERVICES;

  @AutoClose private final Deployment site = new Deployment();
  private final Server registry = site.registry;
  private final Server controller = site.controller;
  private final Gateway gateway = site.gateway;
  private final Api api = site.api;

  @Test
  void soak() {
    try (Child heartbeats = beating(0, INSTANCES);
        Backend probe = new Backend("probe")) {
      figure(
          "deregistration to nginx under heartbeats",
          Stream.generate(() -> removalDelay(probe)).limit(100).toList());

      AtomicLong events = new AtomicLong();
      Disposable watchers =
          Flux.range(0, SERVICES)
              .flatMap(
                  number ->
                      HttpClient.newConnection()
                          .get()
                          .uri(api.url() + "/v1/watch?service=service-" + number)
                          .responseContent(),
                  SERVICES)
              .subscribe(chunk -> events.incrementAndGet());
      int minutes = Integer.getInteger("minutes", 10);
      Flux.interval(ofMillis(50))
          .take(ofMinutes(minutes))
          .onBackpressureBuffer()
          .publishOn(Schedulers.boundedElastic())
          .subscribe(this::change);
      List<Duration> delays = new ArrayList<>();
      for (int minute = 1; minute <= minutes; minute++) {
        AtomicLong workers = new AtomicLong();
        throughout(
            ofMinutes(1),
            () -> {
              delays.add(removalDelay(probe));
              workers.accumulateAndGet(gateway.workers(), Math::max);
            });
        System.out.printf(
            "FIGURE minute %d: registry %d MB, controller %d MB resident; at most %d nginx workers;"
                + " %d watchers, %d events%n",
            minute,
            Contenders.residentMegabytes(registry),
            Contenders.residentMegabytes(controller),
            workers.get(),
            (int) registry.metric("rollcall_watchers"),
            events.get());
        if (minute % 5 == 0 || minute == 1) {
          System.out.printf(
              "FIGURE   live heap: registry %.1f MB, controller %.1f MB%n",
              Contenders.liveMegabytes(registry), Contenders.liveMegabytes(controller));
        }
      }
      watchers.dispose();
      figure("the same with 20 changes a second and 1,000 watchers", delays);
      System.out.printf("FIGURE false expiries: %d%n", site.missing(0, INSTANCES));
      assertHeartbeatsAloneKept(0, INSTANCES);
      heartbeats.signal("INT");
      heartbeats.awaitExit();
      System.out.print(heartbeats.log());
    }
  }

  @Test
  void massDeath() {
    int half = INSTANCES / 2;
    Wrk dying = site.heartbeats(half, half);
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
      assertHeartbeatsAloneKept(0, half);
    }
  }

  @Test
  void growth() {
    int registered = 0;
    for (int count : List.of(1000, 10_000, 50_000)) {
      Contenders.forEach(
          registered,
          count,
          number -> api.register("service-" + number / 10, "i" + number, 1 + number));
      registered = count;
      api.settle();
      double seconds = controller.metric("rollcall_render_seconds_sum");
      double renders = controller.metric("rollcall_render_seconds_count");
      List<Duration> delays;
      try (Backend probe = new Backend("probe")) {
        delays = Stream.generate(() -> removalDelay(probe)).limit(10).toList();
      }
      double render =
          (controller.metric("rollcall_render_seconds_sum") - seconds)
              / (controller.metric("rollcall_render_seconds_count") - renders);
      String packed =
          Shell.run(
                  "sh",
                  "-c",
                  "sed 's/ # .*//' \"$0\" | gzip | wc -c",
                  site.upstreams + "/rollcall.conf")
              .strip();
      System.out.printf(
          "FIGURE %d instances: live heap %.0f MB in the registry, %.0f MB in the controller;"
              + " render %.1f ms; file %d bytes, %s packed%n",
          count,
          Contenders.liveMegabytes(registry),
          Contenders.liveMegabytes(controller),
          render * 1000,
          site.upstreams.resolve("rollcall.conf").toFile().length(),
          packed);
      figure("  deregistration to nginx", delays);
    }
  }

  /** Nothing listens where these instances say, so the reaper can keep none. */
  private Child beating(int first, int count) {
    int closed = Project.freePort();
    return site.beating(first, count, number -> closed);
  }

  private void change(long tick) {
    String service = "service-" + tick / 2 % SERVICES;
    if (tick % 2 == 0) {
      api.register(service, "extra", 80);
    } else {
      api.delete(Api.path("service-" + (tick / 2 + SERVICES - 20) % SERVICES, "extra"));
    }
  }

  private Duration removalDelay(Backend probe) {
    site.arrivalDelay(probe);
    return site.removalDelay(probe);
  }

  private void assertHeartbeatsAloneKept(int from, int to) {
    assertThat(site.missing(from, to)).as("false expiries").isZero();
    assertThat(controller.process().log())
        .as("keeping, which would hide a false expiry")
        .doesNotContain("Keeping instances");
  }
}
