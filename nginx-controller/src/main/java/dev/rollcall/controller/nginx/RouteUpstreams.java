package dev.rollcall.controller.nginx;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.rollcall.controller.routes.Route;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Expresses a route's split and zone preference as weights in one upstream. */
final class RouteUpstreams {
  /** The weight that one percent is worth. */
  private static final long UNITS = 1000;

  private RouteUpstreams() {}

  /**
   * A route that asks for nothing special shares its service's upstream, and so its connections.
   */
  static Optional<Upstream> of(Route route, Services services) {
    if (route.split().isEmpty()
        && route.preferZone().isEmpty()
        && route.balance() == Route.Balance.ROUND_ROBIN) {
      return services.named(route.service()).flatMap(Upstream::of);
    }
    List<Instance> targets = route.targets(services);
    List<Upstream.Server> servers = new ArrayList<>();
    if (route.split().isEmpty()) {
      servers.addAll(tiers(route, targets, OptionalInt.empty()));
    }
    // Weights are relative, so the share of a version with no instance goes to the others.
    for (Route.Share share : route.split()) {
      servers.addAll(
          tiers(
              route,
              targets.stream().filter(share::covers).toList(),
              OptionalInt.of(share.percent())));
    }
    long divisor = servers.stream().mapToLong(Upstream.Server::weight).reduce(0, LongMath::gcd);
    return Upstream.of(
        "route." + route.name(),
        route.balance(),
        servers.stream()
            .map(
                each ->
                    new Upstream.Server(each.instance(), each.weight() / divisor, each.backup()))
            .toList());
  }

  private static List<Upstream.Server> tiers(
      Route route, List<Instance> group, OptionalInt percent) {
    Map<Boolean, List<Instance>> byNearness =
        group.stream()
            .collect(
                Collectors.partitioningBy(
                    each ->
                        route
                            .preferZone()
                            .filter(zone -> zone.equalsIgnoreCase(each.traits().zone()))
                            .isPresent()));
    List<Instance> near = requireNonNull(byNearness.get(true));
    List<Instance> far = requireNonNull(byNearness.get(false));
    List<Upstream.Server> servers =
        new ArrayList<>(weigh(near.isEmpty() ? far : near, percent, false));
    // nginx allows no backup servers beside a hash.
    if (!near.isEmpty() && route.balance() != Route.Balance.CLIENT_ADDRESS_HASH) {
      servers.addAll(weigh(far, percent, true));
    }
    return servers;
  }

  private static List<Upstream.Server> weigh(
      List<Instance> tier, OptionalInt percent, boolean backup) {
    long total = tier.stream().mapToLong(each -> each.traits().weight()).sum();
    return tier.stream()
        .map(
            each -> {
              long own = each.traits().weight();
              return new Upstream.Server(
                  each,
                  percent.isEmpty() ? own : Math.max(1, percent.getAsInt() * UNITS * own / total),
                  backup);
            })
        .toList();
  }
}
