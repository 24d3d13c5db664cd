package dev.rollcall.core.catalog;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The instances of one service, and which of them take traffic. Immutable. */
public final class Service {
  private final String name;
  private final ImmutableSortedMap<String, Instance> byId;
  private final boolean routableName;
  private final Protocol protocol;
  private final Scheme scheme;
  private final Set<String> ejected;
  private final List<Instance> routable;

  public Service(String name, Collection<Instance> instances) {
    var sorted = ImmutableSortedMap.<String, Instance>naturalOrder();
    instances.forEach(instance -> sorted.put(instance.key().id(), instance));
    this.name = name;
    this.byId = sorted.buildOrThrow();
    this.routableName = ServiceNames.isRoutable(name);

    List<Instance> fit =
        byId.values().stream().filter(each -> ownExclusions(each).isEmpty()).toList();
    this.protocol = heavier(fit, Endpoint::protocol, Protocol.HTTP, Protocol.GRPC);
    this.scheme =
        heavier(
            fit.stream().filter(each -> each.endpoint().protocol() == protocol).toList(),
            Endpoint::scheme,
            Scheme.HTTP,
            Scheme.HTTPS);
    List<Instance> matching =
        fit.stream().filter(each -> mismatch(each.endpoint()).isEmpty()).toList();
    this.ejected = ejectedAmong(matching);
    this.routable =
        ejected.isEmpty() ? matching : matching.stream().filter(each -> !isEjected(each)).toList();
  }

  public String name() {
    return name;
  }

  /** All instances, sorted by id. */
  public List<Instance> instances() {
    return byId.values().asList();
  }

  public Optional<Instance> instance(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The instances that take traffic, sorted by id. */
  public List<Instance> routable() {
    return routable;
  }

  /** The routable instances that the gateway can carry requests to. */
  public List<Instance> behindGateway() {
    return routable.stream().filter(each -> each.endpoint().protocol() != Protocol.TCP).toList();
  }

  /** Whether an ejection holds for an instance that would otherwise be routable. */
  public boolean isEjected(Instance instance) {
    return ejected.contains(instance.key().id());
  }

  /** The routable instances that may be ejected. A canary alone judges the versions on trial. */
  public List<Instance> ejectable() {
    return routable.stream().filter(Service::mayBeEjected).toList();
  }

  /** How many more instances may be ejected. */
  public int roomToEject() {
    return (ejectable().size() + ejected.size()) / 2 - ejected.size();
  }

  /** Whether the gateway has nothing to do with this service, whatever its instances' state. */
  public boolean isTcpOnly() {
    return instances().stream().allMatch(each -> each.endpoint().protocol() == Protocol.TCP);
  }

  /** The protocol of all instances behind the gateway: an nginx upstream cannot mix two. */
  public Protocol protocol() {
    return protocol;
  }

  /** The scheme of all instances behind the gateway, for the same reason. */
  public Scheme scheme() {
    return scheme;
  }

  /** Why one of this service's instances takes no traffic; empty if it does. */
  public Set<Exclusion> exclusions(Instance instance) {
    Set<Exclusion> found = ownExclusions(instance);
    if (found.isEmpty()) {
      mismatch(instance.endpoint()).ifPresent(found::add);
    }
    if (isEjected(instance)) {
      found.add(Exclusion.EJECTED);
    }
    return found;
  }

  /** At most half are out at any moment, whatever is stored. The oldest ejections give way. */
  private static Set<String> ejectedAmong(List<Instance> fit) {
    long half = fit.stream().filter(Service::mayBeEjected).count() / 2;
    return fit.stream()
        .filter(each -> each.ejection() != null && mayBeEjected(each))
        .sorted(comparing((Instance each) -> requireNonNull(each.ejection()).since()).reversed())
        .limit(half)
        .map(each -> each.key().id())
        .collect(Collectors.toUnmodifiableSet());
  }

  private static boolean mayBeEjected(Instance instance) {
    return instance.endpoint().protocol() != Protocol.TCP && instance.trial() == null;
  }

  private Optional<Exclusion> mismatch(Endpoint endpoint) {
    if (endpoint.protocol() == Protocol.TCP) {
      return Optional.empty();
    }
    if (endpoint.protocol() != protocol) {
      return Optional.of(Exclusion.PROTOCOL);
    }
    return endpoint.scheme() == scheme ? Optional.empty() : Optional.of(Exclusion.SCHEME);
  }

  private Set<Exclusion> ownExclusions(Instance instance) {
    Set<Exclusion> found = EnumSet.noneOf(Exclusion.class);
    if (instance.hasUnknownValue()) {
      found.add(Exclusion.UNKNOWN_VALUE);
    } else if (instance.effectiveStatus() != Status.UP) {
      if (instance.registration().status() != Status.UP) {
        found.add(Exclusion.STATUS);
      }
      if (instance.override() != null && instance.override() != Status.UP) {
        found.add(Exclusion.OVERRIDE);
      }
    }
    if (!instance.maintenance().isEmpty()) {
      found.add(Exclusion.MAINTENANCE);
    }
    if (instance.traits().weight() == 0) {
      found.add(Exclusion.WEIGHT);
    }
    if (instance.health() == Health.PENDING) {
      found.add(Exclusion.HEALTH_PENDING);
    }
    if (instance.health() == Health.FAILING) {
      found.add(Exclusion.HEALTH_FAILING);
    }
    if (instance.is(TrialMark.Kind.FAILED)) {
      found.add(Exclusion.CANARY_FAILED);
    }
    if (!instance.endpoint().isUsable()) {
      found.add(instance.endpoint().address() == null ? Exclusion.ADDRESS : Exclusion.PORT);
    }
    if (!routableName) {
      found.add(Exclusion.NAME);
    }
    return found;
  }

  private static <T> T heavier(
      List<Instance> instances, Function<Endpoint, T> trait, T usual, T other) {
    return weight(instances, trait, other) > weight(instances, trait, usual) ? other : usual;
  }

  private static <T> long weight(List<Instance> instances, Function<Endpoint, T> trait, T value) {
    return instances.stream()
        .filter(instance -> trait.apply(instance.endpoint()).equals(value))
        .mapToLong(instance -> instance.traits().weight())
        .sum();
  }
}
