package dev.rollcall.system.registry;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.StalledWatchers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StalledWatchersTest {
  private static final String FILLER = "'metadata': {'filler': '" + "x".repeat(16_000) + "'}";

  @AutoClose private final Etcd etcd = new Etcd();

  /** With less direct memory than the stalled watchers would hold, if each queued one event. */
  @AutoClose
  private final Server registry =
      Server.registry(etcd.url(), "-XX:MaxDirectMemorySize=64m").awaitReady();

  @Test
  void watchersThatNeverReadAreDroppedAndOneThatReadsMissesNothing() {
    Api api = registry.api();
    IntStream.range(0, 40).forEach(number -> api.register("large", "i" + number, 80, FILLER));
    List<String> reader = api.lines("/v1/watch?service=large");

    StalledWatchers stalled =
        new StalledWatchers(registry, 600, number -> number % 2 == 0 ? "" : "service=large");
    try (stalled) {
      IntStream.range(0, 10).forEach(number -> api.register("large", "new" + number, 80));

      eventually(
          () ->
              assertThat(registry.metric("rollcall_watchers_dropped_total"))
                  .isGreaterThanOrEqualTo(100));
      api.register("large", "last", 80);
      eventually(
          () -> assertThat(reader.stream().anyMatch(line -> line.contains("\"last\""))).isTrue());
    }

    eventually(() -> assertThat(registry.metric("rollcall_watchers")).isOne());
    assertThat(registry.process().log()).doesNotContain("OutOfMemory", "ERROR");
  }
}
