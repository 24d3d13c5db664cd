package dev.rollcall.controller.canary;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Sets;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.controller.traffic.SampleListener;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.CanaryRules;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.time.SteadyClock;
import dev.rollcall.core.writer.CanaryWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stores what {@link Trial} decides. */
@Component
final class Judge implements Looping, SampleListener {
  private static final Logger log = LoggerFactory.getLogger(Judge.class);
  private static final Duration INTERVAL = ofMillis(200);

  private final Map<String, Observation> observations = new ConcurrentHashMap<>();
  private final Map<String, String> refusals = new HashMap<>();

  /** By service, what the last round went by if it found nothing to do. */
  private final Map<String, List<Object>> settled = new HashMap<>();

  private final CanaryRoutes routes;
  private final RouteSource source;
  private final Catalog catalog;
  private final CanaryWriter writer;
  private final ProgressPoster poster;
  private final Installation installation;
  private final SteadyClock clock;
  private final Stamps stamps;
  private final Loop loop;

  Judge(
      CanaryRoutes routes,
      RouteSource source,
      Catalog catalog,
      CanaryWriter writer,
      Bulletins bulletins,
      Installation installation,
      Leadership leadership,
      SteadyClock clock,
      Stamps stamps) {
    this.routes = routes;
    this.source = source;
    this.catalog = catalog;
    this.writer = writer;
    this.poster = new ProgressPoster(bulletins, clock);
    this.installation = installation;
    this.clock = clock;
    this.stamps = stamps;
    this.loop = new Loop("Judging canaries", leadership.only(this::round, this::standBy));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public void note(Instance instance, Sample sample) {
    Observation observation = observations.get(instance.key().service());
    if (observation != null) {
      observation.note(instance, sample);
    }
  }

  private void standBy() {
    routes.standBy();
    forgetAllBut(Set.of());
  }

  private void forgetAllBut(Set<String> services) {
    poster.forgetAllBut(services);
    Stream.of(observations, refusals, settled).forEach(each -> each.keySet().retainAll(services));
  }

  private Duration round() {
    Snapshot snapshot = catalog.snapshot();
    RouteTable table = routes.table().orElse(null);
    if (table == null || snapshot.isStale()) {
      return INTERVAL;
    }
    Map<String, Route> declared =
        CanaryRoutes.routesIn(table).collect(toMap(Route::service, route -> route));
    Set<String> names = Sets.union(declared.keySet(), snapshot.canaries().keySet());
    forgetAllBut(names);
    for (String name : names) {
      Optional<Canary> stored = Optional.ofNullable(snapshot.canaries().get(name));
      if (stored.filter(found -> isForeign(found, snapshot)).isEmpty()) {
        review(
            snapshot.services().namedOrEmpty(name),
            stored,
            Optional.ofNullable(declared.get(name)),
            table);
        loop.noteProgress();
      }
    }
    return INTERVAL;
  }

  /** An installation that has been forgotten leaves its canaries to any other. */
  private boolean isForeign(Canary canary, Snapshot snapshot) {
    return !canary.installation().equals(installation.name())
        && snapshot.pools().all().stream()
            .anyMatch(pool -> pool.installation().equals(canary.installation()));
  }

  private void review(
      Service service, Optional<Canary> stored, Optional<Route> route, RouteTable table) {
    if (route.isEmpty()) {
      if (stored.filter(found -> !source.mayHide(found.route())).isPresent()) {
        store(service.name(), stored, Optional.empty());
      }
      return;
    }
    List<Object> input = List.of(service.instances(), stored, table);
    if (input.equals(settled.get(service.name()))) {
      return;
    }
    Optional<String> refusal = routes.refusalOf(route.orElseThrow(), table, service);
    refusal
        .filter(why -> !why.equals(refusals.put(service.name(), why)))
        .ifPresent(why -> log.warn("The route {}: {}", route.orElseThrow().name(), why));
    Optional<Canary> next =
        route.filter(any -> refusal.isEmpty()).map(found -> decide(service, stored, found));
    settled.remove(service.name());
    if (!next.equals(stored)) {
      store(service.name(), stored, next);
    } else if (stored.flatMap(Canary::running).isEmpty()) {
      settled.put(service.name(), input);
    }
  }

  private Canary decide(Service service, Optional<Canary> stored, Route route) {
    CanaryRules rules = route.policy().canary().orElseThrow();
    Instant timeOfDay = stamps.by(null).time();
    Canary canary =
        stored
            .map(found -> found.judgedBy(installation.name(), route.name()))
            .orElseGet(() -> Canary.of(installation.name(), route.name(), timeOfDay));
    Canary.Candidate running = canary.running().orElse(null);
    if (running == null) {
      observations.remove(service.name());
      return new Trial(service, rules, Evidence.none(), timeOfDay).after(canary);
    }
    record Outcome(Canary next, String waitsFor) {}
    Observation observation = observe(service.name(), running, timeOfDay);
    Outcome outcome =
        observation.look(
            canary,
            service,
            rules,
            clock.instant(),
            evidence -> {
              Trial trial = new Trial(service, rules, evidence, timeOfDay);
              return new Outcome(trial.after(canary), trial.waitsFor(canary, running));
            });
    boolean isLast = !outcome.next().running().equals(canary.running());
    poster.post(
        service.name(), observation.progress(outcome.waitsFor(), timeOfDay, isLast), isLast);
    return outcome.next();
  }

  private Observation observe(String service, Canary.Candidate trial, Instant timeOfDay) {
    Observation observation = observations.get(service);
    if (observation == null || !observation.trial().equals(trial)) {
      observation =
          new Observation(trial, poster.chartOf(service, trial, timeOfDay), clock.instant());
      observations.put(service, observation);
    }
    return observation;
  }

  /** The decision is dropped if an operator or another controller was first. */
  private void store(String service, Optional<Canary> before, Optional<Canary> next) {
    writer.update(service, (current, stamp) -> current.equals(before) ? next : current).block();
    next.map(Canary::reason)
        .filter(reason -> !before.map(Canary::reason).equals(Optional.of(reason)))
        .ifPresent(reason -> log.info("The canary of {}: {}", service, reason));
  }
}
