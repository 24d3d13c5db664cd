package dev.rollcall.controller.kubernetes.routes;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.toMap;

import dev.rollcall.controller.confirm.Confirmation;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.publish.Publication;
import dev.rollcall.controller.publish.PublicationListener;
import dev.rollcall.controller.routes.Route;
import dev.rollcall.controller.routes.RouteTable;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PostConstruct;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Keeps each ServiceRoute's status true. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class RouteStatuses implements PublicationListener {
  private static final Duration INTERVAL = ofMillis(500);

  private final KubernetesClient kubernetes;
  private final RouteResources resources;
  private final Catalog catalog;
  private final GatewaySettings settings;

  private final Confirmation confirmation;
  private final Clock clock;
  private final Supervisor supervisor;
  private final Loop loop;

  /**
   * For each route, the first generation of the gateways' file that held it in its present form.
   */
  private volatile Map<Route, Long> publishedSince = Map.of();

  private volatile int problems;

  RouteStatuses(
      KubernetesClient kubernetes,
      RouteResources resources,
      Catalog catalog,
      GatewaySettings settings,
      Leadership leadership,
      Confirmation confirmation,
      Clock clock,
      MeterRegistry meters,
      Supervisor supervisor) {
    this.supervisor = supervisor;
    this.loop = new Loop("Reporting on routes", leadership.only(this::round, () -> problems = 0));
    this.kubernetes = kubernetes;
    this.resources = resources;
    this.catalog = catalog;
    this.settings = settings;

    this.confirmation = confirmation;
    this.clock = clock;
    Gauge.builder("rollcall.route.problems", () -> problems)
        .description("Declared routes that are invalid or in conflict")
        .register(meters);
  }

  @PostConstruct
  void start() {
    supervisor.supervise(loop);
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
    List<ReadRoute> routes = resources.all();
    RouteTable table = RouteResources.tableOf(routes);
    problems =
        table.conflicts().size()
            + (int) routes.stream().filter(each -> each.fault().isPresent()).count();
    for (ReadRoute each : routes) {
      ServiceRouteStatus status = status(each, table, catalog.snapshot().services());
      if (!status.equals(each.resource().getStatus())) {
        write(each.resource(), status);
        loop.noteProgress();
      }
    }
    return INTERVAL;
  }

  private ServiceRouteStatus status(ReadRoute read, RouteTable table, Services services) {
    ServiceRoute resource = read.resource();
    Optional<String> conflict =
        Optional.ofNullable(table.conflicts().get(resource.getMetadata().getName()));
    Optional<Route> inForce = read.route().filter(route -> conflict.isEmpty());
    Condition accepted =
        read.fault()
            .map(
                fault ->
                    condition(
                        resource,
                        "Accepted",
                        false,
                        "Invalid",
                        fault
                            + (inForce.isPresent() ? ". The last valid spec stays in force." : "")))
            .or(() -> conflict.map(why -> condition(resource, "Accepted", false, "Conflict", why)))
            .orElseGet(
                () ->
                    condition(
                        resource,
                        "Accepted",
                        true,
                        "Accepted",
                        validity(inForce.orElseThrow(), table)));
    Condition programmed =
        isTrue(accepted)
            ? programmed(resource, inForce.orElseThrow())
            : condition(resource, "Programmed", false, "NotAccepted", "The route is not accepted.");
    return new ServiceRouteStatus(
        resource.getMetadata().getGeneration(),
        read.route()
            .flatMap(route -> services.named(route.service()))
            .map(service -> service.instances().size())
            .orElse(0),
        inForce
            .flatMap(route -> services.named(route.service()).map(table.policyOf(route)::targets))
            .map(List::size)
            .orElse(0),
        read.validSpec(),
        List.of(accepted, programmed));
  }

  private String validity(Route route, RouteTable table) {
    return "The route is valid."
        + table.bypassOf(route, settings.routesByName()).map(" "::concat).orElse("");
  }

  private Condition programmed(ServiceRoute resource, Route route) {
    // What an earlier leader confirmed for this version of the resource still holds.
    boolean confirmedBefore =
        previous(resource, "Programmed")
            .filter(
                old ->
                    isTrue(old)
                        && resource
                            .getMetadata()
                            .getGeneration()
                            .equals(old.getObservedGeneration()))
            .isPresent();
    return confirmedBefore
            || confirmation.settledGeneration()
                >= publishedSince.getOrDefault(route, Long.MAX_VALUE)
        ? condition(resource, "Programmed", true, "Programmed", "Every gateway serves the route.")
        : condition(
            resource, "Programmed", false, "Pending", "Not every gateway serves the route yet.");
  }

  private Condition condition(
      ServiceRoute resource, String type, boolean holds, String reason, String message) {
    String changedAt =
        previous(resource, type)
            .filter(old -> isTrue(old) == holds)
            .map(Condition::getLastTransitionTime)
            .orElseGet(() -> clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
    return new ConditionBuilder()
        .withType(type)
        .withStatus(holds ? "True" : "False")
        .withReason(reason)
        .withMessage(message)
        .withObservedGeneration(resource.getMetadata().getGeneration())
        .withLastTransitionTime(changedAt)
        .build();
  }

  private void write(ServiceRoute cached, ServiceRouteStatus status) {
    ServiceRoute copy = kubernetes.getKubernetesSerialization().clone(cached);
    copy.setStatus(status);
    try {
      kubernetes.resource(copy).updateStatus();
    } catch (KubernetesClientException e) {
      // It has changed or gone since it was read, and the next round sees that.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
    }
  }

  private static Optional<Condition> previous(ServiceRoute resource, String type) {
    return Optional.ofNullable(resource.getStatus())
        .map(ServiceRouteStatus::conditions)
        .orElse(List.of())
        .stream()
        .filter(each -> type.equals(each.getType()))
        .findFirst();
  }

  private static boolean isTrue(Condition condition) {
    return "True".equals(condition.getStatus());
  }
}
