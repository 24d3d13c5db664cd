package dev.rollcall.controller.publish;

import dev.rollcall.controller.peers.Peers;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.traffic.TrafficListener;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.time.SteadyClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.stereotype.Component;

/** Runs a loop for each pool, so that one which is busy or failing holds up no other. */
@Component
final class Publishing implements Looping {

  private final List<PublishLoop> perPool;

  Publishing(
      LocalPools pools,
      Catalog catalog,
      RouteSource routes,
      TrafficListener traffic,
      Peers peers,
      ServiceNotice notice,
      Leadership leadership,
      List<PublicationListener> listeners,
      SteadyClock clock,
      MeterRegistry meters) {
    this.perPool =
        pools.all().stream()
            .map(
                pool ->
                    new PublishLoop(
                        pool.name(),
                        new Reconciler(
                            pool, catalog, routes, traffic, peers::sites, notice, clock, meters),
                        leadership,
                        listeners,
                        clock,
                        meters))
            .toList();
    Runnable wakeAll = () -> perPool.forEach(PublishLoop::wake);
    routes.onChange(wakeAll);
    traffic.onChange(wakeAll);
    peers.onChange(wakeAll);
    catalog
        .snapshots()
        .doOnNext(snapshot -> perPool.forEach(loop -> loop.count(snapshot.changes())))
        // Skips snapshots in which only the pools' reports or the list of controllers changed.
        .distinctUntilChanged(
            snapshot -> List.of(snapshot.revision(), snapshot.services(), snapshot.isStale()))
        .subscribe(snapshot -> wakeAll.run());
    Gauge.builder("rollcall.controller.leader", () -> leadership.isLeader() ? 1 : 0)
        .description("1 on the controller that acts")
        .register(meters);
  }

  @Override
  public List<Loop> loops() {
    return perPool.stream().map(PublishLoop::loop).toList();
  }
}
