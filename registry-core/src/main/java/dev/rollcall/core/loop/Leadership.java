package dev.rollcall.core.loop;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Lists;
import dev.rollcall.core.catalog.Catalog;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes this process the leader while it holds a {@link Claim} and is live. It can learn late that
 * it has lost the claim, so what a leader writes must bear a second writer.
 */
public final class Leadership implements Looping, AutoCloseable {

  private static final Logger log = LoggerFactory.getLogger(Leadership.class);
  private static final Duration STANDBY_INTERVAL = ofMillis(200);

  private final Claim claim;
  private final Supervisor supervisor;
  private final Catalog catalog;
  private final Loop loop;

  /** The name is that of the loop which competes for the claim. */
  public Leadership(String name, Claim claim, Supervisor supervisor, Catalog catalog) {
    this.claim = claim;
    this.supervisor = supervisor;
    this.catalog = catalog;
    this.loop = new Loop(name, () -> supervisor.isLive() ? claim.renew() : STANDBY_INTERVAL);
    supervisor.whileNotLive(() -> release(claim));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  /** For a bean that has a leadership of its own. */
  public List<Loop> loopsWith(Loop... others) {
    return Lists.asList(loop, others);
  }

  public boolean isLeader() {
    return claim.isHeld() && supervisor.isLive();
  }

  /** Wraps a round so that it runs only on the leader, once that has loaded the catalog. */
  public Loop.Round only(Loop.Round round) {
    return only(round, () -> {});
  }

  /** As {@link #only(Loop.Round)}, with an action to run in the round's place on a standby. */
  public Loop.Round only(Loop.Round round, Runnable standBy) {
    return () -> {
      if (isLeader() && catalog.isLoaded()) {
        return round.run();
      }
      standBy.run();
      return STANDBY_INTERVAL;
    };
  }

  @Override
  public void close() {
    release(claim);
  }

  private static void release(Claim claim) {
    try {
      claim.release();
    } catch (RuntimeException e) {
      log.warn("Cannot give up leadership: {}", e.toString());
    }
  }
}
