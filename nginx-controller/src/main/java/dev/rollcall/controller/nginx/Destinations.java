package dev.rollcall.controller.nginx;

import static java.util.Comparator.comparing;

import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where every way in leads. A service that the gateway does not carry has no destination.
 *
 * @param byRoute by the route's name
 * @param byService for callers that use a service's name; empty if they cannot
 */
record Destinations(Map<String, Destination> byRoute, Map<String, Destination> byService) {

  static Destinations of(Services services, RouteTable table, GatewaySettings settings) {
    boolean byName = settings.routesByName();
    Policy plain = Policy.NONE.orVerifyTls(settings.verifyTls());
    Map<String, Destination> byRoute = new TreeMap<>();
    Map<String, Destination> byService = new TreeMap<>();
    for (Route route : table.routes()) {
      Optional<Service> service = services.named(route.service());
      if (service.filter(Service::isTcpOnly).isPresent() || (route.holdsDefaults() && !byName)) {
        continue;
      }
      Destination destination =
          Destination.of(
              route.name().replace('/', '_'),
              byRoute.size(),
              table.policyOf(route).orElse(plain),
              service);
      byRoute.put(route.name(), destination);
      if (route.holdsDefaults()) {
        byService.put(route.service(), destination);
      } else if (byName) {
        byService.computeIfAbsent(route.service(), name -> Destination.of("", 0, plain, service));
      }
    }
    if (byName) {
      services.all().stream()
          .filter(service -> ServiceNames.isRoutable(service.name()) && !service.isTcpOnly())
          .forEach(
              service ->
                  byService.computeIfAbsent(
                      service.name(), name -> Destination.of("", 0, plain, Optional.of(service))));
    }
    return new Destinations(byRoute, byService);
  }

  /** The handlings that callers can reach by a service's name, each once. */
  List<Handling> handlingsByName() {
    return byService.values().stream().map(Destination::handling).distinct().toList();
  }

  void write(ConfigText out, Predicate<String> isBusy) {
    writeUpstreams(out, isBusy);
    writePeerNames(out);
    byRoute.values().forEach(destination -> destination.writePins(out));
  }

  /** The slash keeps a service named "default" or "include" from being read as a keyword. */
  void writeNames(ConfigText out) {
    out.block(
        "map /$rollcall_service $rollcall_target",
        () ->
            byService.forEach(
                (name, destination) -> out.line("/" + name + " " + destination.target() + ";")));
    out.block(
        "map /$rollcall_service $rollcall_handling",
        () -> {
          out.line("default " + Handling.PLAIN.name() + ";");
          Maps.filterValues(
                  byService, destination -> !destination.handling().equals(Handling.PLAIN))
              .forEach(
                  (name, destination) ->
                      out.line("/" + name + " " + destination.handling().name() + ";"));
        });
  }

  private Stream<Destination> all() {
    return Stream.concat(byService.values().stream(), byRoute.values().stream());
  }

  /** For each request nginx searches its upstreams in order, so the busy ones come first. */
  private void writeUpstreams(ConfigText out, Predicate<String> isBusy) {
    Map<String, Upstream> byName = new TreeMap<>();
    all()
        .flatMap(Destination::upstreams)
        .forEach(upstream -> byName.put(upstream.name(), upstream));
    // A kilobyte for each server and upstream, rounded up so that most changes leave the size
    // alone.
    int entries =
        byName.size()
            + byName.values().stream().mapToInt(upstream -> upstream.servers().size()).sum();
    byName.values().stream()
        .sorted(comparing(upstream -> !isBusy.test(upstream.service())))
        .forEach(
            upstream ->
                upstream.write(out, (entries / 1024 + 2) * 1024, isBusy.test(upstream.service())));
  }

  /** The names that instances registered, where TLS sends them or a redirect may hold them. */
  private void writePeerNames(ConfigText out) {
    Map<String, String> names = new TreeMap<>();
    all()
        .forEach(
            destination ->
                destination
                    .upstreams()
                    .flatMap(upstream -> upstream.servers().stream())
                    .map(Upstream.Server::instance)
                    .filter(
                        each ->
                            each.endpoint().scheme() == Scheme.HTTPS
                                || destination.handling().rewriteRedirects())
                    .filter(each -> each.endpoint().name().isPresent())
                    .forEach(
                        each ->
                            names.putIfAbsent(
                                each.key().service()
                                    + " "
                                    + each.endpoint().authority().toLowerCase(Locale.ROOT),
                                each.endpoint().name().orElseThrow()
                                    + ":"
                                    + each.endpoint().port())));
    if (!names.isEmpty()) {
      // Volatile, since each try of a request has another peer.
      out.block(
          "map \"$rollcall_service $rollcall_peer\" $rollcall_peer_name",
          () -> {
            out.line("volatile;");
            names.forEach((peer, name) -> out.line("\"" + peer + "\" " + name + ";"));
          });
    }
  }
}
