package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Locks;
import dev.rollcall.core.loop.Claim;
import java.time.Duration;
import java.util.UUID;

/** The claim to run the bridge: a lock in etcd, which ends by itself unless it is renewed. */
final class BridgeLock implements Claim {

  private static final Duration INTERVAL = ofSeconds(1);

  private final Locks locks;
  private final String holder = UUID.randomUUID().toString();
  private volatile boolean held;

  BridgeLock(Locks locks) {
    this.locks = locks;
  }

  @Override
  public Duration renew() {
    held = Boolean.TRUE.equals(locks.hold("eureka-bridge", holder).onErrorReturn(false).block());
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
