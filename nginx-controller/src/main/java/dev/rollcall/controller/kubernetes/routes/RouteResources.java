package dev.rollcall.controller.kubernetes.routes;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Comparators;
import dev.rollcall.controller.kubernetes.Namespaces;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.manifest.Guard;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Routes from the ServiceRoute resources. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class RouteResources implements RouteSource, AutoCloseable {
  private final Namespaces namespaces;
  private final Catalog catalog;
  private final Mono<Map<String, String>> postedGuards;
  private final Namespaces.Watched<ServiceRoute> resources;
  private volatile List<String> problems = List.of();

  /** The service of each route that guarded one in the last table. Null until there is a table. */
  private volatile @Nullable Map<String, String> lastGuards;

  RouteResources(
      KubernetesClient kubernetes,
      Namespaces namespaces,
      Catalog catalog,
      Bulletins bulletins,
      Installation installation) {
    this.catalog = catalog;
    this.postedGuards =
        Mono.defer(() -> bulletins.read(Routing.TOPIC, installation.name()))
            .map(Routing::guards)
            .defaultIfEmpty(Map.of());
    this.namespaces = namespaces;
    this.resources =
        namespaces.watch(
            "ServiceRoute", kubernetes.resources(ServiceRoute.class)::inNamespace, whole -> whole);
  }

  List<Read<Route>> all() {
    return resources.list().stream().map(this::read).toList();
  }

  RouteTable tableOf(List<Read<Route>> routes) {
    RouteTable table =
        RouteTable.of(
                routes.stream()
                    .flatMap(
                        each ->
                            each
                                .inForce()
                                .map(route -> new RouteTable.Declared(route, each.created()))
                                .stream())
                    .toList())
            .closing(unguarded(routes));
    return table.closing(lostGuards(table));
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
      lastGuards = guardsIn(table);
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
    lastGuards = null;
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

  /**
   * The same for routes that nobody deleted: their namespace cannot be read, or is no team's now.
   */
  private Map<String, String> lostGuards(RouteTable table) {
    Map<String, String> found = new HashMap<>();
    requireNonNullElseGet(lastGuards, postedGuards::block)
        .forEach(
            (route, service) -> {
              if (mayHide(route) || isAbandoned(route, service, table)) {
                found.merge(service, route, Comparators::min);
              }
            });
    return found;
  }

  /** Whether a removed team's service still has instances, and nobody else has taken it over. */
  private boolean isAbandoned(String route, String service, RouteTable table) {
    Teams teams = teams();
    return route.contains("/")
        && teams.of(route.substring(0, route.indexOf('/'))).isEmpty()
        && catalog.snapshot().services().named(service).isPresent()
        && teams.teams().stream().allMatch(team -> team.objectionToService(service).isPresent())
        && table.routes().stream().noneMatch(each -> each.service().equals(service));
  }

  private static Map<String, String> guardsIn(RouteTable table) {
    Map<String, String> guards = new HashMap<>();
    table.closed().forEach((service, route) -> guards.put(route, service));
    table.routes().stream()
        .filter(route -> route.policy().auth().isPresent())
        .forEach(route -> guards.put(route.name(), route.service()));
    return guards;
  }
}
