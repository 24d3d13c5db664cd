package dev.rollcall.core.reaper;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.store.Store;
import java.time.Duration;

/**
 * Compacts etcd when posts have piled up in its history. It stays one pile behind, for watchers
 * that lag.
 */
final class Compactor implements Loop.Round {
  private static final long PILE_BYTES = 2 << 20;

  private final Store store;
  private final LeaseTable leases;
  private Revision pileStart = new Revision("", 0);
  private long bytesAtStart;

  Compactor(Store store, LeaseTable leases) {
    this.store = store;
    this.leases = leases;
  }

  @Override
  public Duration run() {
    if (pileStart.number() == 0 || leases.postedBytes() > bytesAtStart + PILE_BYTES) {
      Revision now = leases.view().revision();
      if (now.hasReached(pileStart)) {
        store.compact(pileStart.number()).block();
      }
      pileStart = now;
      bytesAtStart = leases.postedBytes();
    }
    return ofSeconds(1);
  }
}
