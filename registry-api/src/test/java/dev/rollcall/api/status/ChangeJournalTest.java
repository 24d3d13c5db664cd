package dev.rollcall.api.status;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.MemoryCatalog;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.loop.Supervisor;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ChangeJournalTest {

  @AutoClose private final Supervisor supervisor = new Supervisor(ofMinutes(1));
  private final MemoryCatalog catalog = new MemoryCatalog();
  private final MeterRegistry meters = new SimpleMeterRegistry();

  @Test
  void aBlockedLogHoldsUpNoWriteAndLosesNoLine() {
    Instance instance = Instances.at("pay", "a");
    try (BlockedLog log = new BlockedLog(ChangeJournal.class);
        ChangeJournal journal = new ChangeJournal(catalog, meters)) {
      journal.loops().forEach(supervisor::supervise);
      assertThat(
              CompletableFuture.runAsync(
                  () -> {
                    catalog.put(instance);
                    catalog.put(instance.withOverride(Status.DOWN));
                    catalog.deregister(instance.key()).block();
                  }))
          .succeedsWithin(ofSeconds(10));
      assertThat(meters.get("rollcall.instance.changes").counters())
          .extracting(Counter::count)
          .containsExactly(1.0, 1.0, 1.0);

      log.open();

      await()
          .untilAsserted(
              () ->
                  assertThat(log.lines())
                      .containsExactly(
                          "pay/a joined: 10.0.0.1 port 80, UP, health UNCHECKED",
                          "pay/a changed: 10.0.0.1 port 80, DOWN, health UNCHECKED",
                          "pay/a left"));
    }
  }
}
