package dev.rollcall.core.bulletin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The routes in the gateways' file.
 *
 * @param automaticDomain null if there are no automatic routes
 * @param exported whether each service has a Kubernetes Service that leads to the gateway
 * @param verification null from release 0.2.0, which verifies no instance
 */
public record Routing(
    long postedMillis,
    @Nullable String automaticDomain,
    boolean exported,
    List<RouteSummary> routes,
    @Nullable Verification verification) {

  /** Whose https instances the gateways verify. */
  public record Verification(boolean usual, Map<String, Boolean> byService) {

    public static Verification of(boolean usual, RouteTable table) {
      return new Verification(
          usual,
          table.routes().stream()
              .filter(route -> route.policy().verifyTls().isPresent())
              .collect(toMap(Route::service, route -> route.policy().verifiesTls())));
    }
  }

  public static final Bulletins.Topic<Routing> TOPIC =
      new Bulletins.Topic<>("routing", Routing.class);

  /**
   * A leader posts it again this often, so that readers can ignore an installation that has gone.
   */
  public static final Duration REPOST_INTERVAL = Duration.ofHours(1);

  private static final Duration LIFE = Duration.ofHours(24);

  public static List<RouteSummary> summarize(RouteTable table) {
    return table.routes().stream()
        .map(route -> RouteSummary.of(route, table.policyOf(route)))
        .toList();
  }

  /** One for each installation that has not gone. */
  public static Mono<List<Routing>> inForce(Bulletins bulletins, Clock clock) {
    return bulletins
        .readAll(TOPIC)
        .filter(each -> clock.millis() - each.postedMillis() < LIFE.toMillis())
        .collectList();
  }

  public boolean verifiesTls(String service) {
    return verification != null
        && verification.byService().getOrDefault(service, verification.usual());
  }

  /** Counts the service's routes whose split gives a share to none of its routable instances. */
  public long deadEnds(Service service) {
    return routes.stream()
        .filter(route -> route.service().equals(service.name()) && !route.split().isEmpty())
        .filter(
            route ->
                route.split().stream()
                    .noneMatch(
                        share ->
                            share.percent() > 0
                                && service.behindGateway().stream().anyMatch(share::covers)))
        .count();
  }

  /**
   * Every way in to a service: those by its name, which follow its defaults, and the declared ones.
   */
  public List<RouteSummary> waysTo(String service) {
    List<RouteSummary> declared =
        routes.stream().filter(route -> route.service().equals(service)).toList();
    Optional<RouteSummary> defaults =
        declared.stream().filter(route -> route.paths().isEmpty()).findFirst();
    List<Policy.Share> split = defaults.map(RouteSummary::split).orElse(List.of());
    List<String> rules = defaults.map(RouteSummary::rules).orElse(List.of());
    List<RouteSummary> ways = new ArrayList<>();
    if (automaticDomain != null) {
      ways.add(
          new RouteSummary(
              "automatic path", service, List.of(), List.of("/" + service), split, rules));
      ways.add(
          new RouteSummary(
              "automatic host",
              service,
              List.of(service + "." + automaticDomain),
              List.of("/"),
              split,
              rules));
    }
    if (exported) {
      ways.add(
          new RouteSummary(
              "exported Service", service, List.of(service), List.of("/"), split, rules));
    }
    declared.stream().filter(route -> !route.paths().isEmpty()).forEach(ways::add);
    return ways;
  }

  /** One event for each route that has come, changed or gone. */
  public List<Event> eventsSince(List<RouteSummary> before, Stamp stamp) {
    var difference =
        Maps.difference(
            Maps.uniqueIndex(before, RouteSummary::name),
            Maps.uniqueIndex(routes, RouteSummary::name));
    return Stream.of(
            difference.entriesOnlyOnLeft().values().stream()
                .map(route -> event("Removed", route, stamp)),
            difference.entriesOnlyOnRight().values().stream()
                .map(route -> event("Added", route, stamp)),
            difference.entriesDiffering().values().stream()
                .map(both -> event("Changed to", requireNonNull(both.rightValue()), stamp)))
        .flatMap(events -> events)
        .toList();
  }

  private static Event event(String verb, RouteSummary route, Stamp stamp) {
    return stamp.event(
        Event.Kind.ROUTE, route.service(), route.name(), verb + ": " + route.describe());
  }
}
