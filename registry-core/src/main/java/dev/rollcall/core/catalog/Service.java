package dev.rollcall.core.catalog;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The instances of one service, and which of them take traffic. Immutable. A change shares all that
 * it leaves alone, so that its cost does not grow with the service.
 */
public final class Service {
  private final String name;
  private final boolean routableName;
  private final Members members;
  private final Protocol protocol;
  private final Scheme scheme;
  private final Set<String> ejected;
  private final Supplier<List<Instance>> instances = Suppliers.memoize(this::listAll);
  private final Supplier<List<Instance>> routable = Suppliers.memoize(this::listRoutable);

  /**
   * The instances, by id.
   *
   * @param fit of those that nothing of their own excludes
   * @param withEjection those of them that have an ejection, whether it holds or not
   */
  private record Members(
      PSortedMap<String, Instance> all, Census fit, PSortedMap<String, Instance> withEjection) {
    static final Members NONE = new Members(TreePMap.empty(), Census.NONE, TreePMap.empty());

    Members with(String id, @Nullable Instance next) {
      Instance old = all.get(id);
      Census others = old != null && unfitness(old).isEmpty() ? fit.minus(old) : fit;
      if (next == null) {
        return new Members(all.minus(id), others, withEjection.minus(id));
      }
      boolean isFit = unfitness(next).isEmpty();
      return new Members(
          all.plus(id, next),
          isFit ? others.plus(next) : others,
          isFit && next.ejection() != null ? withEjection.plus(id, next) : withEjection.minus(id));
    }
  }

  public Service(String name, Collection<Instance> instances) {
    this(name, ServiceNames.isRoutable(name), membersOf(instances));
  }

  private Service(String name, boolean routableName, Members members) {
    this.name = name;
    this.routableName = routableName;
    this.members = members;
    Census fit = routableName ? members.fit() : Census.NONE;
    this.protocol = heavier(fit, kind -> true, Census.Kind::protocol, Protocol.HTTP, Protocol.GRPC);
    this.scheme =
        heavier(
            fit,
            kind -> kind.protocol() == protocol,
            Census.Kind::scheme,
            Scheme.HTTP,
            Scheme.HTTPS);
    // At most half are out at any moment, whatever is stored. The oldest ejections give way.
    this.ejected =
        members.withEjection().values().stream()
            .filter(each -> mayBeEjected(Census.Kind.of(each)))
            .sorted(
                comparing((Instance each) -> requireNonNull(each.ejection()).since()).reversed())
            .limit(fit.of(this::mayBeEjected).count() / 2)
            .map(each -> each.key().id())
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Takes changes to its own instances, in order. */
  public Service with(List<Change> changes) {
    Members next = members;
    for (Change change : changes) {
      next = next.with(change.key().id(), change.after());
    }
    return new Service(name, routableName, next);
  }

  public int size() {
    return members.all().size();
  }

  public String name() {
    return name;
  }

  /** All instances, sorted by id. */
  public List<Instance> instances() {
    return instances.get();
  }

  public Optional<Instance> instance(String id) {
    return Optional.ofNullable(members.all().get(id));
  }

  /** The instances that take traffic, sorted by id. */
  public List<Instance> routable() {
    return routable.get();
  }

  /** The routable instances that the gateway can carry requests to. */
  public List<Instance> behindGateway() {
    return routable().stream().filter(each -> each.endpoint().protocol() != Protocol.TCP).toList();
  }

  /** Whether an ejection holds for an instance that would otherwise be routable. */
  public boolean isEjected(Instance instance) {
    return ejected.contains(instance.key().id());
  }

  /** The routable instances that may be ejected. A canary alone judges the versions on trial. */
  public List<Instance> ejectable() {
    return routable().stream().filter(each -> mayBeEjected(Census.Kind.of(each))).toList();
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
    Set<Exclusion> found = unfitness(instance);
    if (!routableName) {
      found.add(Exclusion.NAME);
    }
    if (found.isEmpty()) {
      mismatch(instance.endpoint()).ifPresent(found::add);
    }
    if (isEjected(instance)) {
      found.add(Exclusion.EJECTED);
    }
    return found;
  }

  /** Whether the gateway can do without the versions that have failed their trial. */
  public boolean hasUnfailedInstance() {
    return routableName
        && members
                .fit()
                .of(
                    kind ->
                        kind.protocol() != Protocol.TCP
                            && kind.trial() != TrialMark.Kind.LAST_RESORT)
                .count()
            > 0;
  }

  private List<Instance> listAll() {
    return List.copyOf(members.all().values());
  }

  private List<Instance> listRoutable() {
    return instances().stream().filter(each -> exclusions(each).isEmpty()).toList();
  }

  private boolean mayBeEjected(Census.Kind kind) {
    return kind.protocol() == protocol && kind.scheme() == scheme && kind.trial() == null;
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

  private static Set<Exclusion> unfitness(Instance instance) {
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
    return found;
  }

  private static Members membersOf(Collection<Instance> instances) {
    Members members = Members.NONE;
    for (Instance instance : instances) {
      members = members.with(instance.key().id(), instance);
    }
    return members;
  }

  private static <T> T heavier(
      Census fit, Predicate<Census.Kind> among, Function<Census.Kind, T> trait, T usual, T other) {
    ToLongFunction<T> weight =
        value -> fit.of(among.and(kind -> trait.apply(kind).equals(value))).weight();
    return weight.applyAsLong(other) > weight.applyAsLong(usual) ? other : usual;
  }
}
