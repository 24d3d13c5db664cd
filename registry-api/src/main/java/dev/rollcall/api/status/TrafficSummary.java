package dev.rollcall.api.status;

import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.bulletin.Routing;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The last minute of every service that had a request or has a declared route.
 *
 * @param problems why declared routes are not in force as written
 */
record TrafficSummary(Collection<OfService> services, List<String> problems) {
  /** One service. It is declared if a route names it, and closed if its auth is not in force. */
  record OfService(String service, long requests, long errors, boolean declared, boolean closed) {
    OfService plus(OfService other) {
      return new OfService(
          service,
          requests + other.requests,
          errors + other.errors,
          declared || other.declared,
          closed || other.closed);
    }
  }

  static TrafficSummary of(List<Routing> routings, List<RequestCounts> served) {
    Map<String, OfService> services = new TreeMap<>();
    Consumer<OfService> add = part -> services.merge(part.service(), part, OfService::plus);
    for (Routing routing : routings) {
      routing
          .routes()
          .forEach(each -> add.accept(new OfService(each.service(), 0, 0, true, false)));
      routing.closed().keySet().forEach(each -> add.accept(new OfService(each, 0, 0, true, true)));
    }
    served.stream()
        .flatMap(bulletin -> bulletin.counts().stream())
        .forEach(
            each ->
                add.accept(
                    new OfService(each.service(), each.requests(), each.errors(), false, false)));
    return new TrafficSummary(
        services.values(),
        routings.stream().flatMap(routing -> routing.problems().stream()).distinct().toList());
  }
}
