package dev.rollcall.controller.presence;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Outage;
import dev.rollcall.core.mirror.MirrorState;
import dev.rollcall.core.probe.Prober;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RegistryCheckTest {
  private final ManualClock clock = new ManualClock();
  private final MirrorState state = new MirrorState();
  private final LeaseTable leases = new LeaseTable(state, clock, clock);
  private final RegistryCheck check =
      new RegistryCheck(
          new Prober(),
          leases,
          state,
          new RegistryCheckSettings(List.of(URI.create("http://127.0.0.1:1"))),
          new SimpleMeterRegistry());

  @BeforeEach
  void listAReplica() {
    leases.load(
        List.of(new KeyValue(Keys.POSTS + "a", ByteString.EMPTY, 1, 1, 1)), new Revision("e", 1));
    clock.advance(ofSeconds(1));
  }

  @Test
  void failuresThatAreNotInARowAreNoOutage() {
    List.of(false, true, false).forEach(check::note);

    assertThat(leases.view().outage().end()).isEqualTo(Instant.EPOCH);
  }

  @Test
  void anOutageLastsFromTheSecondFailureToTheNextPass() {
    List.of(false, false).forEach(check::note);
    assertThat(leases.view().outage()).isEqualTo(new Outage(KeepReason.REGISTRY, null));

    check.note(true);
    assertThat(leases.view().outage()).isEqualTo(new Outage(KeepReason.REGISTRY, clock.instant()));
  }
}
