package dev.rollcall.controller.nginx;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Expresses a policy's split and zone preference as weights in one upstream. */
final class RouteUpstreams {
  /** The weight that one percent is worth. */
  private static final long UNITS = 1000;

  private RouteUpstreams() {}

  /**
   * A policy that asks for nothing special shares its service's upstream, and so its connections.
   */
  static Optional<Upstream> of(String name, Policy policy, Service service) {
    Policy.Balance balance = policy.balance().orElse(Policy.Balance.ROUND_ROBIN);
    if (policy.shares().isEmpty()
        && policy.preferZone().isEmpty()
        && balance == Policy.Balance.ROUND_ROBIN) {
      return Upstream.of(
          "service." + service.name(),
          balance,
          weigh(policy.targets(service), OptionalInt.empty(), false));
    }
    List<Instance> targets = policy.targets(service);
    List<Upstream.Server> servers = new ArrayList<>();
    if (policy.shares().isEmpty()) {
      servers.addAll(tiers(policy, targets, OptionalInt.empty()));
    }
    // Weights are relative, so the share of a version with no instance goes to the others.
    for (Policy.Share share : policy.shares()) {
      servers.addAll(
          tiers(
              policy,
              targets.stream().filter(share::covers).toList(),
              OptionalInt.of(share.percent())));
    }
    long divisor = servers.stream().mapToLong(Upstream.Server::weight).reduce(0, LongMath::gcd);
    return Upstream.of(
        name,
        balance,
        servers.stream()
            .map(
                each ->
                    new Upstream.Server(each.instance(), each.weight() / divisor, each.backup()))
            .toList());
  }

  private static List<Upstream.Server> tiers(
      Policy policy, List<Instance> group, OptionalInt percent) {
    Map<Boolean, List<Instance>> byNearness =
        group.stream()
            .collect(
                Collectors.partitioningBy(
                    each ->
                        policy
                            .preferZone()
                            .filter(zone -> zone.equalsIgnoreCase(each.traits().zone()))
                            .isPresent()));
    List<Instance> near = requireNonNull(byNearness.get(true));
    List<Instance> far = requireNonNull(byNearness.get(false));
    List<Upstream.Server> servers =
        new ArrayList<>(weigh(near.isEmpty() ? far : near, percent, false));
    // nginx allows no backup servers beside a hash.
    if (!near.isEmpty()
        && !policy.balance().equals(Optional.of(Policy.Balance.CLIENT_ADDRESS_HASH))) {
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
