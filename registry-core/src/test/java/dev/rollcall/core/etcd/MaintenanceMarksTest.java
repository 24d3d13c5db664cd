package dev.rollcall.core.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.catalog.Exclusion;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MaintenanceMarksTest {
  private static final Instance A = Instances.at("pay", "a");
  private static final Instance B = Instances.at("pay", "b");
  private static final Instance OTHER = Instances.at("shop", "a");
  private static final Maintenances PAY =
      new Maintenances(
          Map.of(
              "m",
              new Maintenance(
                  "m", new Selector(null, null, "pay", null), null, null, Instant.EPOCH)));

  private final MaintenanceMarks marks = new MaintenanceMarks();
  private Services services = Services.NONE;

  @Test
  void startingAndLiftingAreChangesToTheCoveredInstancesAlone() {
    Service shop = see(Maintenances.NONE, A, OTHER).services().named("shop").orElseThrow();

    Snapshot started = see(PAY);
    assertThat(started.changes()).containsExactly(new Change(A.key(), A, PAY.mark(A)));
    assertThat(started.services().isRoutable(A.key())).isFalse();
    assertThat(started.services().named("shop")).containsSame(shop);

    Snapshot lifted = see(Maintenances.NONE);
    assertThat(lifted.changes()).containsExactly(new Change(A.key(), PAY.mark(A), A));
    assertThat(lifted.services().isRoutable(A.key())).isTrue();
  }

  @Test
  void aNewcomerIsNeverRoutable() {
    assertThat(see(PAY, A).services().isRoutable(A.key())).isFalse();
    Snapshot next = see(PAY, B);

    assertThat(next.changes()).containsExactly(new Change(B.key(), null, PAY.mark(B)));
    assertThat(next.services().named("pay").orElseThrow().exclusions(PAY.mark(B)))
        .containsExactly(Exclusion.MAINTENANCE);
  }

  private Snapshot see(Maintenances entries, Instance... arrivals) {
    List<Change> changes =
        Stream.of(arrivals).map(each -> new Change(each.key(), null, each)).toList();
    services = services.with(changes);
    return marks.addTo(
        new Snapshot(
            new Revision("e", 1),
            Snapshot.Freshness.CURRENT,
            services,
            changes,
            Map.of(),
            entries,
            GatewayReport.NONE,
            Controllers.NONE));
  }
}
