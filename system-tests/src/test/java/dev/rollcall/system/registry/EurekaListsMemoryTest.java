package dev.rollcall.system.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Parallel;
import dev.rollcall.system.rig.Server;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A catalog of 32 MB, in a heap with room for two encodings of it, and not for four. */
class EurekaListsMemoryTest {
  private static final int INSTANCES = 2000;
  private static final String FILLER = "x".repeat(16_000);

  @AutoClose private final Etcd etcd = new Etcd();
  @AutoClose private final Server registry = Server.registry(etcd.url(), "-Xmx144m").awaitReady();

  @Test
  void cachedListsGiveWayWhenTheHeapIsFull() {
    Api api = registry.api();
    Parallel.forEach(
        0,
        INSTANCES,
        number ->
            api.register(
                "service-" + number / 10,
                "i" + number,
                80,
                "'metadata': {'filler': '" + FILLER + "'}"));

    for (String path : List.of("/eureka/apps", "/eureka/apps/delta")) {
      for (String type : List.of("application/json", "application/xml")) {
        assertThat(api.get(path, "Accept", type).expect(200).body().length())
            .isGreaterThan(INSTANCES * FILLER.length());
      }
    }

    assertThat(registry.process().log()).doesNotContain("OutOfMemory", "ERROR");
  }
}
