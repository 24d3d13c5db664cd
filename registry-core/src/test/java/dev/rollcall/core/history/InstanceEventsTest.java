package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InstanceEventsTest {
  private static final Instance A = Instances.checked("pay", "a", Health.PASSING);

  @Test
  void eachKindOfWriteHasItsWords() {
    Instance out = A.withOverride(Status.OUT_OF_SERVICE);

    assertThat(told(null, A)).containsExactly("registered: 10.0.0.1 port 80");
    assertThat(told(A, out)).containsExactly("overridden: OUT_OF_SERVICE");
    assertThat(told(out, A)).containsExactly("restored: The override OUT_OF_SERVICE was removed");
    assertThat(
            told(A, A.withHealth(Health.FAILING, new HealthFailure("status 503", Instant.EPOCH))))
        .containsExactly("health: FAILING: status 503");

    assertThat(
            told(
                A,
                A.withRegistration(
                    A.registration()
                        .withTraits(new Traits(1, null, "v2", Map.of("key", "secret"))))))
        .containsExactly("changed: version from none to v2, metadata key");
  }

  @Test
  void keepingIsToldOnceForAServiceWhenItBeginsAndWhenItEnds() {
    List<Event> events =
        InstanceEvents.keeping(
            Map.of("ended", KeepReason.ETCD, "still", KeepReason.ETCD),
            Map.of("still", KeepReason.FLEET, "begun", KeepReason.ZONE),
            new Stamp(Instant.EPOCH, null));

    assertThat(events)
        .extracting(event -> event.service() + "/" + event.id() + ": " + event.detail())
        .containsExactlyInAnyOrder(
            "ended/: No instance is kept any more",
            "begun/: Instances are kept without heartbeats, because most of its zone fell silent");
  }

  @Test
  void aWriteThatChangesNothingVisibleHasNoEvent() {
    assertThat(told(A, A)).isEmpty();
    assertThat(
            told(
                A,
                A.withRegistration(
                    A.registration().withExtras(Map.of("eureka.lastDirtyTimestamp", "2")))))
        .isEmpty();
  }

  private static List<String> told(Instance before, Instance after) {
    return InstanceEvents.between(before, after, new Stamp(Instant.EPOCH, null)).stream()
        .map(event -> event.kind() + ": " + event.detail())
        .toList();
  }
}
