package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;

/** How long the workers that open streams hold on to outlive a reload. */
class OldWorkersTest {
  private final Path mount = Project.folder("mount");
  @AutoClose private final Backend backend = new Backend("a");

  @ParameterizedTest
  @CsvSource({
    "GATEWAY_MAX_OLD_WORKERS, 2, 3, more than 2 old workers",
    "GATEWAY_OLD_WORKER_MEMORY, 1 Mi, 1, old workers hold more than 1 MiB",
    "GATEWAY_SHUTDOWN_TIMEOUT, 2s, 1, an old worker has lasted 2 s"
  })
  void eachBoundEndsTheOldestAndCountsIt(String setting, String value, long left, String reason) {
    try (Gateway gateway = new Gateway(mount, Map.of("GATEWAY_WORKERS", "1", setting, value))) {
      List<Disposable> streams = openOneStreamInEachOldWorker(gateway, 4);

      eventually(() -> assertThat(gateway.workers()).isEqualTo(left));
      eventually(
          () ->
              assertThat(streams)
                  .extracting(Disposable::isDisposed)
                  .containsExactly(true, true, left == 1, left == 1));
      assertThat(gateway.status().path("cuts").asLong()).isGreaterThanOrEqualTo(5 - left);
      assertThat(gateway.process().log()).contains(reason);
    }
  }

  @Test
  void byDefaultOnlyMemoryBoundsThem() {
    try (Gateway gateway = new Gateway(mount, Map.of("GATEWAY_WORKERS", "1"))) {
      List<Disposable> streams = openOneStreamInEachOldWorker(gateway, Scale.of(3, 80));

      throughout(
          ofSeconds(Scale.of(2, 45)), () -> assertThat(streams).noneMatch(Disposable::isDisposed));
      assertThat(gateway.status().path("cuts").asLong()).isZero();
    }
  }

  /** It would refuse a gRPC call that a sibling relays to it. */
  @Test
  void noneIsRetiredWhileOneStillListensUnlessThatOneIsStuck() {
    try (Gateway gateway = new Gateway(mount, Map.of())) {
      publish(gateway, 1);
      long stuck = gateway.anyWorker();
      Shell.run("sh", "-c", "kill -STOP " + stuck);

      Duration handover =
          timed(
              () -> {
                write(2);
                eventually(() -> assertThat(gateway.isRetired(stuck)).isTrue());
              });

      assertThat(handover).isGreaterThan(ofMillis(1500));
    }
  }

  private List<Disposable> openOneStreamInEachOldWorker(Gateway gateway, int count) {
    List<Disposable> streams = new ArrayList<>();
    publish(gateway, 1);
    while (streams.size() < count) {
      streams.add(gateway.stream("/endless").subscribe());
      publish(gateway, streams.size() + 1);
    }
    return streams;
  }

  private void publish(Gateway gateway, long generation) {
    write(generation);
    eventually(() -> assertThat(gateway.generation()).isEqualTo(generation));
    gateway.fresh("/").expect(200);
  }

  private void write(long generation) {
    Project.write(
        mount.resolve("rollcall.conf"),
        """
        map "" $rollcall_generation { default %d; }
        server { include listen-default.conf; location / { proxy_read_timeout 1h; proxy_pass http://127.0.0.1:%d; } }
        """
            .formatted(generation, backend.port()));
  }
}
