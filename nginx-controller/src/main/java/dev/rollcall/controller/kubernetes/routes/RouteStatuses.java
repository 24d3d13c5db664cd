package dev.rollcall.controller.kubernetes.routes;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.toMap;

import dev.rollcall.controller.confirm.Confirmation;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.controller.kubernetes.resources.Refusal;
import dev.rollcall.controller.kubernetes.resources.StatusWriter;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.publish.Publication;
import dev.rollcall.controller.publish.PublicationListener;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final Confirmation confirmation;

  private final Loop loop;

  /**
   * For each route, the first generation of the gateways' file that held it in its present form.
   */
  private volatile Map<Route, Long> publishedSince = Map.of();

  private volatile int problems;

  RouteStatuses(
      StatusWriter writer,
      RouteResources resources,
      Catalog catalog,
      GatewaySettings settings,
      Leadership leadership,
      Confirmation confirmation,
      MeterRegistry meters) {
    this.loop = new Loop("Reporting on routes", leadership.only(this::round, () -> problems = 0));
    this.writer = writer;
    this.resources = resources;
    this.catalog = catalog;
    this.settings = settings;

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
    Map<Route, Long> before = publishedSince;
    publishedSince =
        publication.routes().routes().stream()
            .collect(
                toMap(
                    route -> route, route -> before.getOrDefault(route, publication.generation())));
  }

  private Duration round() {
    List<Read<Route>> routes = resources.all();
    RouteTable table = RouteResources.tableOf(routes);
    problems =
        table.conflicts().size()
            + (int) routes.stream().filter(each -> each.fault().isPresent()).count();
    for (Read<Route> each : routes) {
      writer.write(
          each,
          each.inForce().map(route -> standing(route, table)).orElse(StatusWriter.Standing.NONE));
      loop.noteProgress();
    }
    return INTERVAL;
  }

  private StatusWriter.Standing standing(Route route, RouteTable table) {
    Optional<String> conflict = Optional.ofNullable(table.conflicts().get(route.name()));
    Optional<Service> service = catalog.snapshot().services().named(route.service());
    return new StatusWriter.Standing(
        conflict.map(why -> new Refusal("Conflict", why)),
        "The route is valid."
            + table.bypassOf(route, settings.routesByName()).map(" "::concat).orElse(""),
        confirmation.settledGeneration() >= publishedSince.getOrDefault(route, Long.MAX_VALUE),
        service.map(found -> found.instances().size()).orElse(0),
        service
            .filter(found -> conflict.isEmpty())
            .map(
                found ->
                    table.policyOf(route).orVerifyTls(settings.verifyTls()).targets(found).size())
            .orElse(0));
  }
}
