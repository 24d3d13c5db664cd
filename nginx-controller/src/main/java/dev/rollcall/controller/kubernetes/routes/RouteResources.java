package dev.rollcall.controller.kubernetes.routes;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.kubernetes.Namespaces;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.manifest.Guard;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Routes from the ServiceRoute resources. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class RouteResources implements RouteSource, AutoCloseable {
  private final Namespaces namespaces;
  private final Mono<Map<String, String>> lastGuards;
  private final Namespaces.Watched<ServiceRoute> resources;
  private volatile List<String> problems = List.of();

  RouteResources(
      KubernetesClient kubernetes,
      Namespaces namespaces,
      Bulletins bulletins,
      Installation installation) {
    this.lastGuards =
        Mono.defer(() -> bulletins.read(Routing.TOPIC, installation.name()))
            .map(Routing::guards)
            .defaultIfEmpty(Map.of())
            .cache(guards -> ofSeconds(2), failure -> Duration.ZERO, () -> Duration.ZERO);
    this.namespaces = namespaces;
    this.resources =
        namespaces.watch(
            "ServiceRoute", kubernetes.resources(ServiceRoute.class)::inNamespace, whole -> whole);
  }

  List<Read<Route>> all() {
    return resources.list().stream().map(this::read).toList();
  }

  RouteTable tableOf(List<Read<Route>> routes) {
    return RouteTable.of(
            routes.stream()
                .flatMap(
                    each ->
                        each
                            .inForce()
                            .map(route -> new RouteTable.Declared(route, each.created()))
                            .stream())
                .toList())
        .closing(unguarded(routes))
        .closing(unread());
  }

  @Override
  public RouteTable table() {
    // The list and the namespaces that it lacks must be of one moment.
    synchronized (resources) {
      List<Read<Route>> routes = all();
      RouteTable table = tableOf(routes);
      Map<String, String> faults = new TreeMap<>(table.conflicts());
      routes.forEach(
          each -> each.fault().ifPresent(why -> faults.put(nameOf(each), why.message())));
      problems =
          faults.entrySet().stream()
              .map(each -> "The ServiceRoute " + each.getKey() + ": " + each.getValue())
              .toList();
      return table;
    }
  }

  @Override
  public List<String> problems() {
    return problems;
  }

  @Override
  public RouteTable refresh() {
    // Closing makes the next use list anew.
    resources.close();
    return table();
  }

  @Override
  public Teams teams() {
    return namespaces.teams();
  }

  @Override
  public boolean mayHide(String route) {
    return resources.isUnread("ServiceRoute " + route);
  }

  @Override
  public void onChange(Runnable listener) {
    resources.onChange(listener);
  }

  @Override
  public void close() {
    resources.close();
  }

  private Read<Route> read(ServiceRoute resource) {
    Optional<Team> team = namespaces.teamOf(resource);
    return Read.of(
        resource,
        spec -> {
          Route route = RouteParser.parse(resource.getMetadata().getName(), spec);
          return team.map(route::declaredBy).orElse(route);
        },
        route -> team.flatMap(route::objectionFor));
  }

  /** The service that a route should guard and does not, if its author may route that. */
  Optional<String> leftOpenBy(Read<Route> read) {
    if (read.fault().isEmpty()) {
      return Optional.empty();
    }
    Optional<Team> team = namespaces.teamOf(read.resource());
    return RouteParser.guardedService(read.spec())
        .filter(service -> !new Guard("", service).isAmong(read.inForce().stream().toList()))
        .filter(service -> team.flatMap(own -> own.objectionToService(service)).isEmpty());
  }

  /** By service, the name of such a route. */
  private Map<String, String> unguarded(List<Read<Route>> routes) {
    Map<String, String> found = new HashMap<>();
    for (Read<Route> each : routes) {
      leftOpenBy(each).ifPresent(service -> found.merge(service, nameOf(each), Comparators::min));
    }
    return found;
  }

  private String nameOf(Read<Route> read) {
    return namespaces.teamOf(read.resource()).map(own -> own.namespace() + "/").orElse("")
        + read.resource().getMetadata().getName();
  }

  /** The same for the routes of a team whose namespace cannot be read, as they were last posted. */
  private Map<String, String> unread() {
    Map<String, String> found = new HashMap<>();
    if (resources.hasUnread()) {
      requireNonNull(lastGuards.block())
          .forEach(
              (route, service) -> {
                if (mayHide(route)) {
                  found.putIfAbsent(service, route);
                }
              });
    }
    return found;
  }
}
