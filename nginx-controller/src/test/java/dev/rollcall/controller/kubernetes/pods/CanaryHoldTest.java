package dev.rollcall.controller.kubernetes.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.store.Revision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CanaryHoldTest {
  private final Declared old = pod("old");
  private final Declared next = pod("next");
  private final Canary stable =
      Canary.of("one", "pay", Instant.EPOCH).passing("old", "", Instant.EPOCH);
  private final Canary failed = stable.failing("next", "", Instant.EPOCH);
  private long confirmed = 1;
  private final CanaryHold hold =
      new CanaryHold(service -> true, (service, revision) -> revision.number() <= confirmed);

  @Test
  void aPodWaitsForItsVerdictAndThenForTheGateways() {
    Canary passed = stable.passing("next", "", Instant.EPOCH);

    assertThat(hold.among(List.of(old, next), snapshot(1, stable, old, next)))
        .containsExactly(next);
    assertThat(hold.among(List.of(old, next), snapshot(2, passed, old, next)))
        .containsExactly(next);
    confirmed = 2;
    assertThat(hold.among(List.of(old, next), snapshot(3, passed, old, next))).isEmpty();
  }

  @Test
  void aFailedPodIsHeldForAsLongAsAStablePodExistsThoughThatIsUnready() {
    assertThat(hold.among(List.of(old, next), snapshot(1, failed, next))).contains(next);
    assertThat(hold.among(List.of(next), snapshot(1, failed, next))).isEmpty();
  }

  @Test
  void aCanaryThatIsNotYetStoredHoldsEveryPod() {
    assertThat(hold.among(List.of(next), snapshot(1, null, next))).containsExactly(next);
  }

  private static Declared pod(String template) {
    Instance plain = Instances.at("pay", template);
    return new Declared(
        plain.key(),
        "Pod",
        "",
        plain.registration().withOwner(new Owner("Pod", "", "one", template)),
        true,
        template);
  }

  private static Snapshot snapshot(long revision, Canary canary, Declared... listed) {
    Service service =
        new Service(
            "pay",
            Stream.of(listed)
                .map(each -> Instance.of(each.key(), each.registration(), Instant.EPOCH))
                .toList());
    return new Snapshot(
        new Revision("epoch", revision),
        false,
        Services.of((canary == null ? service : canary.mark(service)).instances()),
        List.of(),
        Maintenances.NONE,
        canary == null ? Map.of() : Map.of("pay", canary),
        Pools.NONE);
  }
}
