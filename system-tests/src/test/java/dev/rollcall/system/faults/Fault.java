package dev.rollcall.system.faults;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.FullDisk;
import dev.rollcall.system.rig.Relay;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One thing that goes wrong.
 *
 * @param which the index of the one process or service that it strikes, or {@link #ALL}
 */
record Fault(Kind kind, Target target, int which) {
  static final int ALL = -1;

  enum Target {
    REGISTRY,
    CONTROLLER,
    ETCD,
    SERVICE,
    UPSTREAMS
  }

  /** A cut parts a program from etcd, or a service from the registry. */
  enum Kind {
    KILL,
    FREEZE,
    CUT,
    REFUSE_TOKEN,
    WIPE,
    FILL;

    List<Target> targets() {
      return switch (this) {
        case KILL, FREEZE -> List.of(Target.REGISTRY, Target.CONTROLLER, Target.ETCD);
        case CUT -> List.of(Target.REGISTRY, Target.CONTROLLER, Target.SERVICE);
        case REFUSE_TOKEN -> List.of(Target.SERVICE);
        case WIPE -> List.of(Target.ETCD);
        case FILL -> List.of(Target.ETCD, Target.UPSTREAMS);
      };
    }
  }

  static Fault draw(Random random, int members) {
    List<Fault> kinds =
        Stream.of(Kind.values())
            .flatMap(kind -> kind.targets().stream().map(target -> new Fault(kind, target, ALL)))
            .toList();
    Fault whole = kinds.get(random.nextInt(kinds.size()));
    int count = whole.target == Target.ETCD ? members : 2;
    boolean single =
        count > 1 && whole.kind != Kind.WIPE && whole.kind != Kind.FILL && random.nextBoolean();
    return single ? new Fault(whole.kind, whole.target, random.nextInt(count)) : whole;
  }

  /**
   * Whether both can be applied: a process cannot be killed and frozen, or filled while it is down.
   */
  boolean canOverlap(Fault other) {
    boolean sameThing =
        target == other.target && (which == other.which || which == ALL || other.which == ALL);
    return !sameThing || (kind != other.kind && (kind == Kind.CUT || other.kind == Kind.CUT));
  }

  /** Begins the fault, and gives what ends it. */
  Runnable strike(Installation site) {
    return switch (kind) {
      case KILL -> onEach(processes(site), Child::kill, Child::start);
      case FREEZE -> onEach(processes(site), Child::freeze, Child::thaw);
      case CUT -> onEach(relays(site), Relay::cut, Relay::mend);
      case WIPE -> onEach(site.members, Etcd::wipe, member -> member.process().start());
      case REFUSE_TOKEN ->
          onEach(
              List.of(site.tokens),
              tokens -> tokens.remove(chosen(Installation.SERVICES)),
              tokens -> tokens.add(chosen(Installation.SERVICES)));
      case FILL ->
          target == Target.ETCD
              ? onEach(List.of(site), Installation::fillEtcd, Installation::makeRoomInEtcd)
              : new FullDisk(site.upstreams)::close;
    };
  }

  @Override
  public String toString() {
    return (kind + " " + target + " " + (which == ALL ? "all" : which)).toLowerCase(Locale.ROOT);
  }

  private List<Child> processes(Installation site) {
    return target == Target.ETCD
        ? chosen(site.members).stream().map(Etcd::process).toList()
        : programs(site).map(each -> each.server().process()).toList();
  }

  private List<Relay> relays(Installation site) {
    return target == Target.SERVICE
        ? chosen(Installation.SERVICES).stream()
            .flatMap(service -> site.toRegistries.get(service).stream())
            .toList()
        : programs(site).flatMap(each -> each.toEtcd().stream()).toList();
  }

  private Stream<Installation.Program> programs(Installation site) {
    return chosen(target == Target.REGISTRY ? site.registries : site.controllers).stream();
  }

  private <T> List<T> chosen(List<T> all) {
    return which == ALL ? all : List.of(all.get(which));
  }

  private static <T> Runnable onEach(List<T> things, Consumer<T> begin, Consumer<T> end) {
    things.forEach(begin);
    return () -> things.forEach(end);
  }
}
