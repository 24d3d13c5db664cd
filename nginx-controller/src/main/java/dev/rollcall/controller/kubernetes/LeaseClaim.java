package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Claim;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The claim to lead inside Kubernetes: a Lease object, held through fabric8's elector. */
final class LeaseClaim implements Claim {

  private static final Logger log = LoggerFactory.getLogger(LeaseClaim.class);
  private static final Duration CHECK_INTERVAL = ofSeconds(1);
  private static final int CHECKS_WITHOUT_ETCD = 10;

  /** One elector. Each has its own flag, since an old one can report its loss late. */
  private record Election(CompletableFuture<?> running, AtomicBoolean won) {}

  private final KubernetesClient kubernetes;
  private final String lease;
  private final OwnDeployment deployment;
  private final String identity;
  private final Catalog catalog;
  private final SteadyClock clock;
  private final AtomicReference<Election> election = new AtomicReference<>();
  private int checksWithoutEtcd;

  LeaseClaim(
      KubernetesClient kubernetes,
      String lease,
      OwnDeployment deployment,
      String identity,
      Catalog catalog,
      SteadyClock clock) {
    this.clock = clock;
    this.catalog = catalog;
    this.kubernetes = kubernetes;
    this.lease = lease;
    this.deployment = deployment;
    this.identity = identity;
  }

  @Override
  public Duration renew() {
    boolean reachesEtcd = catalog.isCurrent();
    checksWithoutEtcd = reachesEtcd ? 0 : checksWithoutEtcd + 1;
    Election current = election.get();
    if (current != null && current.running().isDone()) {
      release();
      // Throws if the election failed, so that the loop logs why.
      current.running().join();
    } else if (checksWithoutEtcd >= CHECKS_WITHOUT_ETCD) {
      // A leader that has lost etcd would keep a sound standby from acting.
      release();
    }
    // An elector does not compete again once it has lost the Lease.
    if (election.get() == null && reachesEtcd) {
      AtomicBoolean won = new AtomicBoolean();
      election.set(new Election(startElector(won), won));
    }
    return CHECK_INTERVAL;
  }

  @Override
  public boolean isHeld() {
    Election current = election.get();
    return current != null && current.won().get();
  }

  @Override
  public void release() {
    // Leading ends first, since cancelling frees the Lease for the next leader.
    Election ended = election.getAndSet(null);
    if (ended != null) {
      ended.running().cancel(true);
    }
  }

  private CompletableFuture<?> startElector(AtomicBoolean won) {
    return kubernetes
        .leaderElector()
        .withConfig(
            new LeaderElectionConfigBuilder()
                .withName(lease)
                .withLock(
                    new LocallyTimedLock(new LeaseLock(deployment.owned(lease), identity), clock))
                .withLeaseDuration(ofSeconds(10))
                .withRenewDeadline(ofSeconds(7))
                .withRetryPeriod(ofSeconds(1))
                .withReleaseOnCancel(true)
                .withLeaderCallbacks(
                    new LeaderCallbacks(
                        () -> won.set(true),
                        () -> won.set(false),
                        leader -> log.info("The leader is {}", leader)))
                .build())
        .build()
        .start();
  }
}
