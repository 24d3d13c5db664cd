package dev.rollcall.controller.peers;

import dev.rollcall.core.bulletin.PeerReport;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;

/** Gives the leader's last report as metrics. */
final class PeerMetrics implements MultiCollector {
  private volatile List<PeerReport.Peer> peers = List.of();

  void show(PeerReport report) {
    peers = report.peers();
  }

  void clear() {
    peers = List.of();
  }

  @Override
  public MetricSnapshots collect() {
    var reachable =
        GaugeSnapshot.builder().name("rollcall_peer_reachable").help("1 while a peer answers");
    var serving =
        GaugeSnapshot.builder()
            .name("rollcall_peer_serving")
            .help("1 for each service whose requests go to a peer");
    for (PeerReport.Peer peer : peers) {
      reachable.dataPoint(point(Labels.of("peer", peer.name()), peer.reachable() ? 1 : 0));
      peer.serving()
          .forEach(
              service ->
                  serving.dataPoint(point(Labels.of("peer", peer.name(), "service", service), 1)));
    }
    return MetricSnapshots.of(reachable.build(), serving.build());
  }

  private static GaugeSnapshot.GaugeDataPointSnapshot point(Labels labels, double value) {
    return GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(value).build();
  }
}
