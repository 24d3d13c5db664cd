package dev.rollcall.controller.kubernetes.routes;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.rollcall.controller.canary.CanaryRoutes;
import dev.rollcall.controller.confirm.Confirmation;
import dev.rollcall.controller.kubernetes.Events;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.controller.kubernetes.resources.Refusal;
import dev.rollcall.controller.kubernetes.resources.StatusWriter;
import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.publish.Publication;
import dev.rollcall.controller.publish.PublicationListener;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Keeps each ServiceRoute's status true. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class RouteStatuses implements Looping, PublicationListener {
  private static final Duration INTERVAL = ofMillis(500);

  private final StatusWriter writer;
  private final RouteResources resources;
  private final Catalog catalog;
  private final GatewaySettings settings;

  private final LocalPools pools;
  private final CanaryRoutes canaries;
  private final Events events;
  private final Clock clock;
  private final Confirmation confirmation;

  private final Loop loop;

  /** By pool, the first generation of its file that held each route in its present form. */
  private final Map<String, Map<Route, Long>> publishedSince = new ConcurrentHashMap<>();

  private volatile int problems;

  RouteStatuses(
      StatusWriter writer,
      RouteResources resources,
      Catalog catalog,
      GatewaySettings settings,
      LocalPools pools,
      CanaryRoutes canaries,
      Events events,
      Clock clock,
      Leadership leadership,
      Confirmation confirmation,
      MeterRegistry meters) {
    this.loop = new Loop("Reporting on routes", leadership.only(this::round, () -> problems = 0));
    this.writer = writer;
    this.resources = resources;
    this.catalog = catalog;
    this.settings = settings;

    this.pools = pools;
    this.canaries = canaries;
    this.events = events;
    this.clock = clock;
    this.confirmation = confirmation;

    Gauge.builder("rollcall.route.problems", () -> problems)
        .description("Declared routes that are invalid or in conflict")
        .register(meters);
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public void published(Publication publication) {
    Map<Route, Long> before = publishedSince.getOrDefault(publication.pool(), Map.of());
    publishedSince.put(
        publication.pool(),
        Maps.toMap(
            publication.routes().routes(),
            route -> before.getOrDefault(route, publication.generation())));
  }

  private Duration round() {
    List<Read<Route>> routes = resources.all();
    RouteTable table = resources.tableOf(routes);
    problems =
        (int) table.routes().stream().filter(each -> pools.lacksPoolOf(each).isPresent()).count()
            + table.conflicts().size()
            + (int) routes.stream().filter(each -> each.fault().isPresent()).count();
    for (Read<Route> each : routes) {
      resources
          .leftOpenBy(each)
          .flatMap(table::closureOf)
          .ifPresent(why -> events.warn(each.resource(), "ServiceClosed", why));
      writer.write(
          each,
          each.inForce()
              .map(route -> standing(each.resource(), route, table))
              .orElse(StatusWriter.Standing.NONE));
      loop.noteProgress();
    }
    return INTERVAL;
  }

  private StatusWriter.Standing standing(HasMetadata resource, Route route, RouteTable table) {
    Optional<String> conflict = Optional.ofNullable(table.conflicts().get(route.name()));
    Optional<Service> service = catalog.snapshot().services().named(route.service());
    Optional<Service> routed = service.filter(found -> conflict.isEmpty());
    Policy policy = table.policyOf(route).orVerifyTls(settings.verifyTls());
    Optional<String> fallback =
        routed.map(policy::standIns).flatMap(Policy::explain).map(why -> "For now " + why + ".");
    fallback.ifPresent(why -> events.warn(resource, "SplitHasNoInstance", why));
    Optional<String> missingPool = pools.lacksPoolOf(route);
    Optional<Canary> canary =
        Optional.ofNullable(catalog.snapshot().canaries().get(route.service()))
            .filter(found -> found.route().equals(route.name()));
    canary.ifPresent(found -> tell(resource, found));
    return new StatusWriter.Standing(
        conflict
            .map(why -> new Refusal("Conflict", why))
            .or(() -> refusalOfAuth(route, table))
            .or(() -> refusalOfCanary(route, table)),
        Stream.of(
                Optional.of("The route is valid."),
                missingPool,
                table.closureOf(route.service()),
                fallback,
                canary.map(Canary::explanation),
                table.bypassOf(route, pools.reachesByName(route.service())))
            .flatMap(Optional::stream)
            .collect(joining(" ")),
        missingPool.isEmpty() && poolsOf(route, table).allMatch(pool -> hasSettled(route, pool)),
        service.map(found -> found.instances().size()).orElse(0),
        routed.map(found -> policy.targets(found).size()).orElse(0));
  }

  private void tell(HasMetadata resource, Canary canary) {
    switch (canary.state()) {
      case RUNNING -> events.note(resource, "CanaryRunning", canary.explanation());
      case FAILED -> events.warn(resource, "CanaryFailed", canary.explanation());
      case STABLE -> {
        // An Event is repeated for as long as it is told.
        if (clock.instant().isBefore(canary.since().plus(ofMinutes(1)))) {
          events.note(resource, "CanaryStable", canary.explanation());
        }
      }
    }
  }

  private Optional<Refusal> refusalOfCanary(Route route, RouteTable table) {
    return canaries
        .refusalOf(route, table, catalog.snapshot().services().namedOrEmpty(route.service()))
        .map(why -> new Refusal("CanaryRefused", why + " The rest of the route is in force."));
  }

  private Optional<Refusal> refusalOfAuth(Route route, RouteTable table) {
    return poolsOf(route, table)
        .filter(pool -> route.policy().auth().isPresent() && confirmation.checksAccess(pool))
        .findFirst()
        .map(
            pool ->
                new Refusal(
                    "Conflict",
                    "Gateways of the pool "
                        + pool
                        + " have an auth_request in an extra file, which auth would switch off."
                        + " They answer this route with 503."));
  }

  /** A service's defaults concern each pool that serves the service. */
  private Stream<String> poolsOf(Route route, RouteTable table) {
    return route.holdsDefaults()
        ? pools.exposures().stream()
            .filter(each -> each.services(table).matches(route.service()))
            .map(Exposure::pool)
        : route.pools().stream();
  }

  private boolean hasSettled(Route route, String pool) {
    return confirmation.settledGeneration(pool)
        >= publishedSince.getOrDefault(pool, Map.of()).getOrDefault(route, Long.MAX_VALUE);
  }
}
