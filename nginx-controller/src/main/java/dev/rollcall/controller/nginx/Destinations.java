package dev.rollcall.controller.nginx;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.text.NamePatterns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where every way in leads. A service that the gateway does not carry has no destination.
 *
 * @param byWay by the value of {@code $rollcall_way}: a {@link Way}'s key, or a service's name
 *     after a slash, which keeps one named "default" from being read as a keyword
 */
record Destinations(Map<String, Destination> byWay) {

  static Destinations of(Services services, RouteTable table, Exposure exposure) {
    Policy plain = Policy.NONE.orVerifyTls(exposure.verifyTls());
    NamePatterns byName = exposure.byName();
    Map<String, Destination> byWay = new TreeMap<>();
    for (Route route : table.routes()) {
      Optional<Service> service = services.named(route.service());
      List<String> ways =
          route.holdsDefaults()
              ? Stream.of(route.service()).filter(byName::matches).map("/"::concat).toList()
              : Way.of(route).filter(way -> way.isIn(exposure)).map(Way::key).toList();
      if (!ways.isEmpty() && service.filter(Service::isTcpOnly).isEmpty()) {
        Destination destination =
            Destination.of(
                route.name().replace('/', '_'),
                byWay.size(),
                table.policyOf(route).orElse(plain),
                service);
        ways.forEach(way -> byWay.put(way, destination));
      }
    }
    Stream.concat(
            services.all().stream().map(Service::name), table.routes().stream().map(Route::service))
        .filter(name -> byName.matches(name) && ServiceNames.isRoutable(name))
        .filter(name -> services.named(name).filter(Service::isTcpOnly).isEmpty())
        .forEach(
            name ->
                byWay.computeIfAbsent(
                    "/" + name, way -> Destination.of("", 0, plain, services.named(name))));
    return new Destinations(byWay);
  }

  List<Handling> handlings() {
    return byWay.values().stream().map(Destination::handling).distinct().toList();
  }

  /** Also defines {@code $rollcall_target}, and {@code $rollcall_next}, the location to go to. */
  void write(ConfigText out, Predicate<String> isBusy) {
    Set<Destination> all = Sets.newIdentityHashSet();
    List<Destination> distinct = byWay.values().stream().filter(all::add).toList();
    writeUpstreams(out, distinct, isBusy);
    writePeerNames(out, distinct);
    distinct.forEach(destination -> destination.writeChoices(out));
    out.map("$rollcall_way", "$rollcall_target", Maps.transformValues(byWay, Destination::target));
    Map<String, String> handlings = new LinkedHashMap<>(Map.of("default", Handling.PLAIN.name()));
    handlings.putAll(
        Maps.filterValues(
            Maps.transformValues(byWay, destination -> destination.handling().name()),
            name -> !name.equals(Handling.PLAIN.name())));
    out.map("$rollcall_way", "$rollcall_handling", handlings);
    out.map(
        "$rollcall_target",
        "$rollcall_next",
        ImmutableMap.of(
            "\"\"",
            Refusal.NO_ROUTE.location(),
            Destination.NONE,
            Refusal.NO_INSTANCE.location(),
            "default",
            "$rollcall_handling"));
  }

  /** For each request nginx searches its upstreams in order, so the busy ones come first. */
  private static void writeUpstreams(
      ConfigText out, List<Destination> all, Predicate<String> isBusy) {
    Map<String, Upstream> byLabel = new TreeMap<>();
    all.stream()
        .flatMap(Destination::upstreams)
        .forEach(upstream -> byLabel.put(upstream.label(), upstream));
    // A kilobyte for each server and upstream, rounded up so that most changes leave the size
    // alone.
    int entries =
        byLabel.values().stream()
            .mapToInt(upstream -> 1 + upstream.servers().size() + upstream.backups().size())
            .sum();
    byLabel.values().stream()
        .sorted(comparing(upstream -> !isBusy.test(upstream.service())))
        .forEach(
            upstream ->
                upstream.write(out, (entries / 1024 + 2) * 1024, isBusy.test(upstream.service())));
  }

  /** The names that instances registered, where TLS sends them or a redirect may hold them. */
  private static void writePeerNames(ConfigText out, List<Destination> all) {
    Map<String, String> names = new TreeMap<>();
    all.forEach(
        destination ->
            destination
                .upstreams()
                .flatMap(Upstream::instances)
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
                            each.endpoint().name().orElseThrow() + ":" + each.endpoint().port())));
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
