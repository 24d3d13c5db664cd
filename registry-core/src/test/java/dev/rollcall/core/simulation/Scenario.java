package dev.rollcall.core.simulation;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.probe.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One seed's run: instances that live, falter, die and are deleted, under pairs of faults. */
final class Scenario {
  /** A lost replica's key and lock end in 5 s, and each instance then has its TTL again. */
  private static final double TIME_TO_SETTLE = 21;

  private enum Fault {
    CRASH,
    CRASH_ALL_OF_A_KIND,
    FREEZE,
    FREEZE_ALL_OF_A_KIND,
    CUT,
    LOST_POSTS,
    SLOW_NETWORK,
    SLOW_DISK,
    STALLS,
    ETCD_FULL,
    ETCD_DOWN,
    WIPE,
    RESTORE,
    RESTORE_WITH_BUMP;

    boolean stopsEtcd() {
      return compareTo(ETCD_DOWN) >= 0;
    }
  }

  private final World world;
  private final Random random;
  private final List<Member> steady = new ArrayList<>();
  private final List<Member> dead = new ArrayList<>();
  private final Set<Member> overridden = new LinkedHashSet<>();
  private final List<Fault> struck = new ArrayList<>();
  private FakeEtcd.Backup backup;

  Scenario(World world) {
    this.world = world;
    this.random = world.network.random;
  }

  /** Gives the invariants that broke. */
  List<String> play() {
    List.of(false, false, true, true).forEach(world::start);
    world.run(2.5);
    for (String service : List.of("a", "b", "c")) {
      steady.addAll(world.add(service, "east", 3));
      // These miss every other heartbeat, and the rest come just within the TTL.
      world.add(service, null, 1).get(0).interval = 9000L + random.nextInt(990);
      falter(world.add(service, null, 1).get(0));
      leave(world.add(service, null, 1).get(0));
    }
    world.run(6);
    backup = world.etcd.backUp();
    steady.stream().limit(3).forEach(this::override);
    world.run(2);
    for (int round = 0; round < 2; round++) {
      strikePair();
    }

    world.run(TIME_TO_SETTLE);
    dead.stream()
        .filter(Member::isStored)
        .forEach(each -> world.violate(each, "is dead, and stays"));
    steady.stream().filter(each -> each.everLeft).forEach(each -> world.violate(each, "was lost"));
    overridden.stream()
        .filter(each -> each.shown().map(Instance::override).isEmpty())
        .forEach(each -> world.violate(each, "lost its override"));
    Member last = steady.get(random.nextInt(steady.size()));
    last.die();
    world.run(0.1);
    world.time.run(last.heardAt + Member.TTL + 1500 - world.time.millis());
    if (last.isStored()) {
      world.violate(last, "outlasts its TTL by 1.5 s");
    }
    return world.violations.stream().map(each -> each + " " + struck).toList();
  }

  /** It pauses for about as long as it takes to be reaped, again and again until the faults end. */
  private void falter(Member member) {
    member.answer = Outcome.FAILED;
    member.interval = 10_500L + random.nextInt(2500);
  }

  private void leave(Member member) {
    boolean deregisters = random.nextBoolean();
    world.time.after(
        6000 + random.nextInt(10_000),
        () -> {
          member.die();
          dead.add(member);
          if (deregisters) {
            // A registration that is under way must not arrive after the delete.
            world.time.after(
                3000,
                () ->
                    world
                        .call(registry -> registry.deregister(member.key()))
                        .subscribe(done -> member.deregistered = true, unacknowledged -> {}));
          }
        });
  }

  private void override(Member member) {
    world.time.after(
        random.nextInt(12_000),
        () ->
            world
                .call(
                    registry ->
                        registry.update(
                            member.key(), each -> each.withOverride(Status.OUT_OF_SERVICE)))
                .subscribe(done -> overridden.add(member), unacknowledged -> {}));
  }

  private void strikePair() {
    Fault first = Fault.values()[random.nextInt(Fault.values().length)];
    Fault second =
        Stream.generate(() -> Fault.values()[random.nextInt(Fault.values().length)])
            .filter(other -> !(first.stopsEtcd() && other.stopsEtcd()))
            .findFirst()
            .orElseThrow();
    long end = 0;
    for (Fault fault : List.of(first, second)) {
      long begin = random.nextInt(3000);
      long length = 1000L + random.nextInt(12_000);
      world.time.after(begin, () -> world.time.after(length, strike(fault)));
      end = Math.max(end, begin + length);
    }
    // A round ends when every process is back, or a later fault would make a third.
    world.time.run(end + 6000);
  }

  /** Begins a fault, and gives what ends it. */
  private Runnable strike(Fault fault) {
    Network network = world.network;
    List<Node> kind = random.nextBoolean() ? world.replicas() : world.controllers();
    List<Node> victims =
        fault.name().endsWith("KIND") || kind.isEmpty()
            ? kind
            : List.of(kind.get(random.nextInt(kind.size())));
    struck.add(fault);
    return switch (fault) {
      case CRASH, CRASH_ALL_OF_A_KIND ->
          onEach(victims, Node::crash, node -> world.start(node.controller));
      case FREEZE, FREEZE_ALL_OF_A_KIND ->
          onEach(victims, node -> node.connection.freeze(), node -> node.connection.thaw());
      case CUT ->
          onEach(victims, node -> node.connection.cut = true, node -> node.connection.cut = false);
      case LOST_POSTS ->
          onEach(
              world.replicas(),
              node -> node.connection.lostPostShare = 0.2,
              node -> node.connection.lostPostShare = 0);
      case SLOW_NETWORK ->
          onEach(List.of(network), each -> each.maxLatency = 400, each -> each.maxLatency = 5);
      case SLOW_DISK ->
          onEach(List.of(network), each -> each.costOfAWrite = 90, each -> each.costOfAWrite = 0.1);
      case STALLS ->
          onEach(List.of(network), each -> each.stallShare = 0.2, each -> each.stallShare = 0);
      case ETCD_FULL ->
          onEach(List.of(world.etcd), etcd -> etcd.full = true, etcd -> etcd.full = false);
      case ETCD_DOWN -> stopEtcd(etcd -> {});
      case WIPE -> stopEtcd(FakeEtcd::wipe);
      case RESTORE -> stopEtcd(etcd -> etcd.restore(backup, 0));
      case RESTORE_WITH_BUMP -> stopEtcd(etcd -> etcd.restore(backup, 1_000_000));
    };
  }

  private Runnable stopEtcd(Consumer<FakeEtcd> meanwhile) {
    world.etcd.stop();
    meanwhile.accept(world.etcd);
    return world.etcd::start;
  }

  private static <T> Runnable onEach(List<T> things, Consumer<T> begin, Consumer<T> end) {
    things.forEach(begin);
    return () -> things.forEach(end);
  }
}
