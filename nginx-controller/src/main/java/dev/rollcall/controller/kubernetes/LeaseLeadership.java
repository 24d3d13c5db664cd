package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.platform.Leadership;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.work.Worker;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leadership by a Lease. A fabric8 elector serves for one term, so each round makes a new one. */
final class LeaseLeadership implements Leadership, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LeaseLeadership.class);

  private static final Duration CHECK_INTERVAL = ofSeconds(1);
  private static final int CHECKS_WITHOUT_ETCD = 10;

  private final KubernetesClient kubernetes;
  private final String lease;
  private final Owner owner;
  private final String identity;
  private final Catalog catalog;
  private final Worker worker = new Worker("Leader election", this::serveOneTerm);
  private volatile boolean leading;

  LeaseLeadership(
      KubernetesClient kubernetes, String lease, Owner owner, String identity, Catalog catalog) {
    this.catalog = catalog;
    this.kubernetes = kubernetes;
    this.lease = lease;
    this.owner = owner;
    this.identity = identity;
  }

  void start() {
    worker.start();
  }

  @Override
  public boolean isLeader() {
    return leading;
  }

  @Override
  public void close() {
    worker.close();
  }

  private Duration serveOneTerm() throws InterruptedException {
    if (!reachesEtcd()) {
      return CHECK_INTERVAL;
    }
    CompletableFuture<?> term =
        kubernetes
            .leaderElector()
            .withConfig(
                new LeaderElectionConfigBuilder()
                    .withName(lease)
                    .withLock(new LeaseLock(owner.owned(lease), identity))
                    .withLeaseDuration(ofSeconds(10))
                    .withRenewDeadline(ofSeconds(7))
                    .withRetryPeriod(ofSeconds(1))
                    .withReleaseOnCancel(true)
                    .withLeaderCallbacks(
                        new LeaderCallbacks(
                            () -> leading = true,
                            () -> leading = false,
                            leader -> log.info("The leader is {}", leader)))
                    .build())
            .build()
            .start();
    try {
      // A leader that is cut off from etcd would keep a sound standby from acting.
      for (int without = 0;
          without < CHECKS_WITHOUT_ETCD && !term.isDone();
          without = reachesEtcd() ? 0 : without + 1) {
        Thread.sleep(CHECK_INTERVAL.toMillis());
      }
      // Throws if the election failed.
      term.getNow(null);
    } finally {
      // In this order, since cancelling frees the Lease for the next leader.
      leading = false;
      term.cancel(true);
    }
    return Duration.ZERO;
  }

  private boolean reachesEtcd() {
    return catalog.isLoaded() && !catalog.snapshot().isDisconnected();
  }
}
