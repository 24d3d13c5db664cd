package dev.rollcall.controller.declared;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Maps;
import dev.rollcall.controller.confirm.Confirmation;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.store.Revision;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PostConstruct;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Makes the catalog hold what the sources declare, on the leader. */
@Component
final class Sync implements Looping, Outcomes {
  private static final Logger log = LoggerFactory.getLogger(Sync.class);
  private static final Duration RECHECK_INTERVAL = ofSeconds(5);

  /** Lets changes that come together share a round. */
  private static final Duration PAUSE = ofMillis(50);

  private final List<InstanceSource> sources;
  private final Catalog catalog;
  private final Confirmation confirmation;
  private final Installation installation;
  private final Loop loop;
  private final Writer writer;
  private volatile Map<Declared, Revision> storedAt = Map.of();
  private volatile Map<Declared, String> refusals = Map.of();

  Sync(
      List<InstanceSource> sources,
      Catalog catalog,
      Admission admission,
      Registry registry,
      Confirmation confirmation,
      Installation installation,
      Leadership leadership,
      Clock clock,
      MeterRegistry meters) {
    this.sources = sources;
    this.catalog = catalog;
    this.confirmation = confirmation;
    this.installation = installation;
    this.loop = new Loop("Syncing declared instances", leadership.only(this::round, this::standBy));
    this.writer = new Writer(admission, registry, clock, loop::wake);
    Gauge.builder("rollcall.declared.refused", () -> refusals.size())
        .description("Pods and static instances that admission or a conflict keeps out")
        .register(meters);
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @PostConstruct
  void start() {
    sources.forEach(source -> source.onChange(loop::wake));
    catalog
        .snapshots()
        .filter(snapshot -> snapshot.changes().stream().anyMatch(Sync::isOfDeclared))
        .subscribe(snapshot -> loop.wake());
  }

  @Override
  public Optional<String> refusal(Declared instance) {
    return Optional.ofNullable(refusals.get(instance));
  }

  @Override
  public boolean isConfirmed(Declared instance) {
    Revision revision = storedAt.get(instance);
    return revision != null && confirmation.hasReached(instance.key().service(), revision);
  }

  private static boolean isOfDeclared(Change change) {
    return change.before() != null && change.before().owner().isPresent();
  }

  private void standBy() {
    sources.forEach(InstanceSource::standBy);
    storedAt = Map.of();
    refusals = Map.of();
  }

  private Duration round() throws InterruptedException {
    List<Declared> declared = sources.stream().flatMap(each -> each.declared().stream()).toList();
    Snapshot snapshot = catalog.snapshot();
    if (snapshot.isStale()) {
      return PAUSE.multipliedBy(4);
    }
    Plan plan =
        new Plan(
            declared,
            object -> sources.stream().anyMatch(each -> each.isUnread(object)),
            snapshot,
            installation.name());
    writer.begin(plan);
    noteStored(plan.stored(), snapshot.revision());
    noteRefusals(plan);
    Thread.sleep(PAUSE.toMillis());
    return RECHECK_INTERVAL;
  }

  private void noteStored(Set<Declared> stored, Revision now) {
    Map<Declared, Revision> before = storedAt;
    storedAt =
        Maps.toMap(
            stored,
            each -> Optional.ofNullable(before.get(each)).filter(now::hasReached).orElse(now));
  }

  private void noteRefusals(Plan plan) {
    Map<Declared, String> found = new HashMap<>(writer.refusals());
    found.putAll(plan.conflicts());
    found.forEach(
        (instance, why) -> {
          if (!why.equals(refusals.get(instance))) {
            log.warn("{}", instance.explainRefusal(why));
          }
        });
    refusals = found;
  }
}
