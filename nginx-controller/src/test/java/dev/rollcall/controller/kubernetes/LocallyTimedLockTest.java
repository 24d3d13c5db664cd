package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.ManualClock;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocallyTimedLockTest {

  private final ManualClock clock = new ManualClock();
  private ZonedDateTime renewed = ZonedDateTime.now(ZoneOffset.UTC);

  private final LocallyTimedLock lock =
      new LocallyTimedLock(
          new LeaseLock("platform", "rollcall", "standby") {
            @Override
            public synchronized LeaderElectionRecord get(KubernetesClient client) {
              return new LeaderElectionRecord("leader", ofSeconds(10), renewed, renewed, 0);
            }
          },
          clock);

  @ParameterizedTest
  @ValueSource(ints = {-3600, -10, 0, 3600})
  void aLeaseRunsOutWhenItIsNotRenewedWhateverItsHoldersClockSays(int skewSeconds) {
    renewed = renewed.plusSeconds(skewSeconds);
    for (int renewal = 0; renewal < 20; renewal++) {
      clock.advance(ofSeconds(1));
      renewed = renewed.plusNanos(1000);
      assertThat(hasRunOut()).isFalse();
    }

    clock.advance(ofSeconds(11));

    assertThat(hasRunOut()).isTrue();
  }

  /** By the rule of fabric8's elector. */
  private boolean hasRunOut() {
    LeaderElectionRecord found = lock.get(null);
    return ZonedDateTime.now(ZoneOffset.UTC)
        .isAfter(found.getRenewTime().plus(found.getLeaseDuration()));
  }
}
