package dev.rollcall.core.reaper;

import static java.util.Objects.requireNonNull;

import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.store.Store;
import java.util.List;

/**
 * The work that is done once for each etcd, by whoever holds the reaper's lock. That is a
 * controller if any runs, and else a replica.
 */
public final class CatalogCare implements Looping {

  private final Leadership leadership;
  private final List<Loop> loops;

  public CatalogCare(Store store, Leadership leadership, Reaper reaper, Compactor compactor) {
    this.leadership = leadership;
    this.loops =
        List.of(
            leadership.loops().get(0),
            new Loop("Reaping", leadership.only(() -> requireNonNull(reaper.round().block()))),
            new Loop("Compacting etcd", leadership.only(() -> compactor.round(store))));
  }

  public Leadership leadership() {
    return leadership;
  }

  @Override
  public List<Loop> loops() {
    return loops;
  }
}
