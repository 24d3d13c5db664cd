package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.rollcall.api.eureka.InstanceDocument;
import dev.rollcall.api.eureka.Origin;
import dev.rollcall.api.eureka.Submission;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Registers the catalog's own instances with the old Eureka, as their clients would. */
final class Exporter {
  private static final Logger log = LoggerFactory.getLogger(Exporter.class);

  /** Eureka's self-preservation expects this rate from every instance. */
  private static final Duration RENEWAL_INTERVAL = ofSeconds(30);

  private record Sent(Instance instance, Instant at) {}

  private final OldEureka eureka;
  private final SteadyClock clock;
  private final Map<InstanceKey, Sent> sent = new HashMap<>();

  Exporter(OldEureka eureka, SteadyClock clock) {
    this.eureka = eureka;
    this.clock = clock;
  }

  void follow(Services services, List<Submission> remote, Runnable onProgress)
      throws InterruptedException {
    List<Instance> own = services.instances().filter(each -> !Origin.isImported(each)).toList();
    for (Instance instance : own) {
      export(instance);
      onProgress.run();
    }
    Set<InstanceKey> leftovers = new HashSet<>(sent.keySet());
    remote.stream().filter(Origin::isExported).map(Submission::key).forEach(leftovers::add);
    own.forEach(instance -> leftovers.remove(instance.key()));
    for (InstanceKey key : leftovers) {
      // The instance itself may have registered there since, under the same id.
      if (eureka.find(key).filter(Origin::isExported).isPresent()) {
        eureka.cancel(key);
      }
      sent.remove(key);
      onProgress.run();
    }
  }

  private void export(Instance instance) throws InterruptedException {
    Instant now = clock.instant();
    Sent last = sent.get(instance.key());
    boolean unchanged = last != null && last.instance().equals(instance);
    if (unchanged && now.isBefore(requireNonNull(last).at().plus(RENEWAL_INTERVAL))) {
      return;
    }
    if (!(unchanged && eureka.renew(instance.key()))
        && !eureka.register(instance.key(), document(instance))
        && !unchanged) {
      log.warn("The old Eureka refuses {}", instance.key());
    }
    sent.put(instance.key(), new Sent(instance, now));
  }

  private static ObjectNode document(Instance instance) {
    ObjectNode document = InstanceDocument.of(instance, InstanceDocument.Action.ADDED);
    // Eureka ignores a registration that goes from UP to OUT_OF_SERVICE, and never forgets an
    // override.
    document
        .put("status", InstanceDocument.status(instance) == Status.UP ? "UP" : "DOWN")
        .put("overriddenStatus", "UNKNOWN");
    document
        .putObject("leaseInfo")
        .put("renewalIntervalInSecs", RENEWAL_INTERVAL.toSeconds())
        .put("durationInSecs", 3 * RENEWAL_INTERVAL.toSeconds());
    document.withObjectProperty("metadata").put(Origin.KEY, Origin.ROLLCALL);
    return document;
  }
}
