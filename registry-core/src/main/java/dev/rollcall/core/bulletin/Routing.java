package dev.rollcall.core.bulletin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.text.NamePatterns;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The routes in one installation's gateways.
 *
 * @param automaticDomain null if the default pool has no automatic routes
 * @param exported whether each service has a Kubernetes Service that leads to the gateway
 * @param verification null from release 0.2.0, which verifies no instance
 * @param pools the automatic routes of the other pools; null from release 0.2.0
 * @param closed as in {@link RouteTable}
 * @param problems why declared routes are not in force as written
 */
public record Routing(
    long postedMillis,
    @Nullable String automaticDomain,
    boolean exported,
    List<RouteSummary> routes,
    @Nullable Verification verification,
    @Nullable List<Automatic> pools,
    Map<String, String> closed,
    List<String> problems) {
  /** A bulletin of release 0.2.0 has neither of the last two. */
  public Routing {
    closed = requireNonNullElse(closed, Map.of());
    problems = requireNonNullElse(problems, List.of());
  }

  /** The services that callers of one pool reach by their names. */
  public record Automatic(String pool, String domain, List<String> services) {}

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

  public static List<RouteSummary> summarize(
      RouteTable table, Services services, boolean verifyTls) {
    return table.routes().stream()
        .map(
            route -> {
              Policy policy = table.policyOf(route);
              return RouteSummary.of(
                  route,
                  policy,
                  table.checksOf(route),
                  services
                      .named(route.service())
                      .map(policy.orVerifyTls(verifyTls)::standIns)
                      .orElse(List.of()));
            })
        .toList();
  }

  /** One for each installation that has not gone. */
  public static Mono<List<Routing>> inForce(Bulletins bulletins, Clock clock) {
    return bulletins
        .readAll(TOPIC)
        .filter(each -> clock.millis() - each.postedMillis() < LIFE.toMillis())
        .collectList();
  }

  /** The routes that guard a service or should, as the service of each by its name. */
  public Map<String, String> guards() {
    Map<String, String> guards = new TreeMap<>();
    closed.forEach((service, route) -> guards.put(route, service));
    routes.stream()
        .filter(route -> !route.logins().isEmpty())
        .forEach(route -> guards.put(route.name(), route.service()));
    return guards;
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
    RouteSummary defaults =
        declared.stream()
            .filter(route -> route.paths().isEmpty())
            .findFirst()
            .orElse(
                new RouteSummary(
                    "", service, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
                    List.of()));
    List<RouteSummary> ways = new ArrayList<>();
    for (Automatic each : automatic()) {
      if (new NamePatterns(each.services()).matches(service)) {
        ways.add(defaults.byName("automatic path", each.pool(), List.of(), "/" + service));
        ways.add(
            defaults.byName(
                "automatic host", each.pool(), List.of(service + "." + each.domain()), "/"));
      }
    }
    if (exported) {
      ways.add(defaults.byName("exported Service", PoolNames.DEFAULT, List.of(service), "/"));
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

  private List<Automatic> automatic() {
    return Stream.concat(
            Stream.ofNullable(automaticDomain)
                .map(domain -> new Automatic(PoolNames.DEFAULT, domain, List.of("*"))),
            Stream.ofNullable(pools).flatMap(List::stream))
        .toList();
  }

  private static Event event(String verb, RouteSummary route, Stamp stamp) {
    return stamp.event(
        Event.Kind.ROUTE, route.service(), route.name(), verb + ": " + route.describe());
  }
}
