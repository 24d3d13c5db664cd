package dev.rollcall.controller.traffic;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The request metrics. They bypass Micrometer, whose histograms take no weight. */
final class TrafficMetrics implements MultiCollector {
  private static final double[] BOUNDS = {
    0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60, Double.POSITIVE_INFINITY
  };

  private static final class Series {
    final Map<Integer, Long> byCode = new HashMap<>();
    final long[] buckets = new long[BOUNDS.length];
    double seconds;
  }

  /** Versions come and go with deploys. */
  private final Cache<Labeller.Labels, Series> series =
      CacheBuilder.newBuilder().maximumSize(10_000).expireAfterAccess(Duration.ofHours(24)).build();

  synchronized void count(Labeller.Labels labels, Line line) {
    Series found = series.asMap().computeIfAbsent(labels, first -> new Series());
    found.byCode.merge(line.code(), (long) line.weight(), Long::sum);
    int bucket = Arrays.binarySearch(BOUNDS, line.seconds());
    found.buckets[bucket < 0 ? -bucket - 1 : bucket] += line.weight();
    found.seconds += line.seconds() * line.weight();
  }

  @Override
  public synchronized MetricSnapshots collect() {
    var requests =
        CounterSnapshot.builder()
            .name("rollcall_gateway_requests")
            .help("Requests that gateways served");
    var seconds =
        HistogramSnapshot.builder()
            .name("rollcall_gateway_request_seconds")
            .help("From a request's first byte to its response's last");
    series
        .asMap()
        .forEach(
            (key, each) -> {
              Labels labels = Labels.of("service", key.service(), "version", key.version());
              each.byCode.forEach(
                  (code, count) ->
                      requests.dataPoint(
                          CounterSnapshot.CounterDataPointSnapshot.builder()
                              .labels(labels.add("code", code.toString()))
                              .value(count.doubleValue())
                              .build()));
              seconds.dataPoint(
                  HistogramSnapshot.HistogramDataPointSnapshot.builder()
                      .labels(labels)
                      .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS, each.buckets))
                      .sum(each.seconds)
                      .build());
            });
    return MetricSnapshots.of(requests.build(), seconds.build());
  }
}
