package dev.rollcall.api.status;

import static java.time.Duration.ofMillis;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.bulletin.RouteSummary;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.routes.RouteTable;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Tells how requests reach a service, and how many did, from the controllers' bulletins. */
@Component
final class TrafficRoutes implements RouteGroup {
  /** A bulletin covers all services, so those who ask at about one time share a read. */
  private static final Duration REUSE = ofMillis(500);

  private record VersionCount(String version, long requests, long errors) {
    VersionCount plus(VersionCount other) {
      return new VersionCount(version, requests + other.requests, errors + other.errors);
    }
  }

  private record Failures(String id, String cause, long count) {}

  private record Traffic(
      String service,
      List<RouteSummary> routes,
      Collection<VersionCount> versions,
      boolean verifiesTls,
      List<Unverified> unverified,
      List<Failures> failures,
      @Nullable String closed,
      boolean hasCanary) {}

  private final Catalog catalog;
  private final Mono<List<Routing>> routings;
  private final Mono<List<RequestCounts>> counts;

  TrafficRoutes(Catalog catalog, Bulletins bulletins, Clock clock) {
    this.catalog = catalog;
    this.routings = Routing.inForce(bulletins, clock).cache(REUSE);
    this.counts =
        bulletins
            .readAll(RequestCounts.TOPIC)
            .filter(each -> each.isRecent(clock.instant()))
            .collectList()
            .cache(REUSE);
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/services/{service}/traffic", this::traffic),
        Route.get(
            "/v1/traffic",
            request ->
                Mono.zip(routings, counts, TrafficSummary::of)
                    .flatMap(summary -> Answer.json(HttpStatus.OK, summary))));
  }

  private Mono<ServerResponse> traffic(ServerRequest request) {
    String service = ServiceNames.normalize(request.pathVariable("service"));
    return Mono.zip(routings, counts, (ways, served) -> describe(service, ways, served))
        .flatMap(traffic -> Answer.json(HttpStatus.OK, traffic));
  }

  private Traffic describe(String service, List<Routing> ways, List<RequestCounts> served) {
    boolean verifies = ways.stream().anyMatch(routing -> routing.verifiesTls(service));
    return new Traffic(
        service,
        waysTo(service, ways),
        versions(service, served),
        verifies,
        catalog
            .snapshot()
            .services()
            .named(service)
            .filter(found -> verifies)
            .map(found -> Unverified.among(found, served))
            .orElse(List.of()),
        failures(service, served),
        ways.stream()
            .flatMap(routing -> Stream.ofNullable(routing.closed().get(service)))
            .findFirst()
            .map(route -> RouteTable.explainClosure(service, route))
            .orElse(null),
        catalog.snapshot().canaries().containsKey(service));
  }

  /** The most frequent come first. */
  private static List<Failures> failures(String service, List<RequestCounts> bulletins) {
    return bulletins.stream()
        .flatMap(bulletin -> bulletin.failures().stream())
        .filter(each -> each.service().equals(service))
        .collect(
            toMap(
                each -> List.of(each.id(), each.cause()), RequestCounts.Failures::count, Long::sum))
        .entrySet()
        .stream()
        .map(each -> new Failures(each.getKey().get(0), each.getKey().get(1), each.getValue()))
        .sorted(comparing(Failures::count).reversed().thenComparing(Failures::id))
        .toList();
  }

  private static List<RouteSummary> waysTo(String service, List<Routing> routings) {
    return routings.stream()
        .flatMap(routing -> routing.waysTo(service).stream())
        .distinct()
        .toList();
  }

  private static Collection<VersionCount> versions(String service, List<RequestCounts> bulletins) {
    return bulletins.stream()
        .flatMap(bulletin -> bulletin.counts().stream())
        .filter(count -> count.service().equals(service))
        .map(count -> new VersionCount(count.version(), count.requests(), count.errors()))
        .collect(toMap(VersionCount::version, count -> count, VersionCount::plus, TreeMap::new))
        .values();
  }
}
