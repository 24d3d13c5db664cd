package dev.rollcall.controller.ejection;

import static java.time.Duration.ofMillis;

import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.controller.traffic.SampleListener;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stores what {@link Outliers} decides. The reaper ends an ejection when its time is up. */
@Component
final class Ejector implements Looping, SampleListener {
  private static final Logger log = LoggerFactory.getLogger(Ejector.class);
  private static final Duration INTERVAL = ofMillis(200);

  private final Outliers outliers;
  private final Catalog catalog;
  private final Registry registry;
  private final RouteSource routes;
  private final GatewaySettings settings;
  private final SteadyClock clock;
  private final Stamps stamps;
  private final Loop loop;

  Ejector(
      EjectionSettings timing,
      Installation installation,
      Catalog catalog,
      Registry registry,
      RouteSource routes,
      GatewaySettings settings,
      Leadership leadership,
      SteadyClock clock,
      Stamps stamps) {
    this.outliers = new Outliers(timing.firstLength(), installation::name);
    this.catalog = catalog;
    this.registry = registry;
    this.routes = routes;
    this.settings = settings;
    this.clock = clock;
    this.stamps = stamps;
    this.loop = new Loop("Ejecting instances", leadership.only(this::round));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public void note(Instance instance, Sample sample) {
    outliers.note(instance.key(), sample);
  }

  private Duration round() {
    Snapshot snapshot = catalog.snapshot();
    List<Service> services = outliers.inQuestion(snapshot.services(), clock.instant());
    if (!services.isEmpty() && !snapshot.isStale()) {
      RouteTable table = routes.table();
      for (Service service : services) {
        outliers
            .decide(service, waysTo(service.name(), table), clock.instant(), stamps.by(null).time())
            .forEach(this::store);
      }
    }
    return INTERVAL;
  }

  private List<Policy> waysTo(String service, RouteTable table) {
    return Stream.concat(
            Stream.of(table.defaultsOf(service)),
            table.routes().stream()
                .filter(route -> route.service().equals(service))
                .map(table::policyOf))
        .map(policy -> policy.orVerifyTls(settings.verifyTls()))
        .toList();
  }

  /** The decision is dropped if the instance has moved, or another controller was first. */
  private void store(Outliers.Decision decision) {
    Instance judged = decision.instance();
    registry
        .update(
            judged.key(),
            current ->
                current.endpoint().equals(judged.endpoint())
                        && Objects.equals(current.ejection(), judged.ejection())
                    ? current.withEjection(decision.mark().orElse(null))
                    : current)
        .block();
    decision
        .mark()
        .ifPresent(
            mark -> {
              outliers.ejected(judged.key(), mark, clock.instant());
              log.warn("{} is ejected: {}", judged.key(), mark.describe());
            });
    loop.noteProgress();
  }
}
