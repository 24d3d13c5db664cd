package dev.rollcall.controller.confirm;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;

/** Turns what the gateways' scripts count into metrics. */
final class GatewayCounts {
  private final Counter cuts;
  private final Map<String, Long> cutsByGateway = new HashMap<>();
  private volatile long leftOut;

  GatewayCounts(String pool, MeterRegistry meters) {
    this.cuts =
        Counter.builder("rollcall.gateway.cuts")
            .description("Old workers that were ended with connections open")
            .tag("pool", pool)
            .register(meters);
    Gauge.builder("rollcall.gateway.files.left.out", () -> leftOut)
        .description("Extra files and certificate pairs that a gateway cannot use")
        .tag("pool", pool)
        .register(meters);
  }

  /** A gateway's first reading only sets the base, since an earlier leader counted up to it. */
  void observed(Map<String, Poll> polls) {
    cutsByGateway.keySet().retainAll(polls.keySet());
    long most = 0;
    for (var entry : polls.entrySet()) {
      Reading reading = entry.getValue().reading();
      if (reading != null) {
        long now = reading.cuts();
        long before = requireNonNullElse(cutsByGateway.put(entry.getKey(), now), now);
        // A restart begins at 0 again.
        cuts.increment((double) (now < before ? now : now - before));
        most = Math.max(most, reading.leftOut());
      }
    }
    leftOut = most;
  }
}
