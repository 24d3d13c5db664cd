package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Locks;
import dev.rollcall.core.loop.Claim;
import java.time.Duration;
import java.util.UUID;

/** The claim to run the bridge: a lock in etcd, which ends by itself unless it is renewed. */
final class BridgeLock implements Claim {

  private static final Duration INTERVAL = ofSeconds(1);

  private final Locks locks;
  private final Catalog catalog;
  private final String holder = UUID.randomUUID().toString();
  private volatile boolean held;

  BridgeLock(Locks locks, Catalog catalog) {
    this.catalog = catalog;
    this.locks = locks;
  }

  @Override
  public Duration renew() {
    // A replica with no catalog cannot run the bridge, and would keep the others from it.
    held =
        catalog.isLoaded()
            && Boolean.TRUE.equals(
                locks.hold("eureka-bridge", holder).onErrorReturn(false).block());
    return INTERVAL;
  }

  @Override
  public boolean isHeld() {
    return held;
  }

  @Override
  public void release() {
    held = false;
  }
}
