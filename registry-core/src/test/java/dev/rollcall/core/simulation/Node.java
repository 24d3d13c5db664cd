package dev.rollcall.core.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.Heartbeats;
import dev.rollcall.core.lease.Lease;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Leases;
import dev.rollcall.core.lease.Lock;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.mirror.MirrorState;
import dev.rollcall.core.probe.Outcome;
import dev.rollcall.core.reaper.Reaper;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.writer.RegistryWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/**
 * A replica or a controller: the real mirror, lease table, writer and reaper on a fake connection.
 */
final class Node {
  final boolean controller;
  final Connection connection;
  final Mirror mirror;
  final LeaseTable leases;
  final Registry registry;
  final Lock lock;
  private final Presence presence;
  private final Heartbeats heartbeats;
  private final World world;
  private boolean stopping;

  Node(World world, String name, boolean controller) {
    this.world = world;
    this.controller = controller;
    ManualClock clock = world.time.clock;
    MirrorState state = new MirrorState();
    Stamps stamps = new Stamps(clock);
    connection = new Connection(world.network);
    connection.tamper = world.tamper;
    leases = new LeaseTable(state, clock, clock);
    mirror = new Mirror(name, connection, clock, state, List.of(leases));
    presence = new Presence(connection, mirror, clock);
    heartbeats = new Heartbeats(presence, leases, clock);
    registry = new RegistryWriter(connection, mirror, heartbeats, stamps);
    lock = new Lock(connection, mirror, presence, "reaper", controller);
    Reaper reaper =
        new Reaper(
            connection,
            mirror,
            new Leases() {
              @Override
              public LeaseTable.View view() {
                return world.distort.apply(leases.view());
              }

              @Override
              public LeaseTable.View recheck(List<Lease> earlier) {
                return leases.recheck(earlier);
              }
            },
            lock,
            this::probe,
            stamps,
            clock,
            world.maxHold,
            controller);
    mirror.snapshots().subscribe(snapshot -> snapshot.changes().forEach(world::noteShown));

    repeat(mirror::round);
    repeat(lock::compete);
    repeat(reaper::round);
    repeat(
        controller
            ? () ->
                presence.post(Keys.CONTROLLERS + name, ByteString.EMPTY).thenReturn(ofSeconds(1))
            : heartbeats::round);
  }

  /** Stops as on SIGTERM. */
  void stop() {
    stopping = true;
    world.nodes.remove(this);
    world.time.await(heartbeats.sayGoodbye().then(Mono.defer(presence::leave)));
    connection.crash();
  }

  void crash() {
    world.nodes.remove(this);
    connection.crash();
  }

  private Mono<Outcome> probe(Instance instance, boolean inOutage) {
    Outcome outcome = world.member(instance.key()).answer;
    return Mono.create(
        sink ->
            connection.later(outcome == Outcome.TIMED_OUT ? 2000 : 2, () -> sink.success(outcome)));
  }

  /** As a loop does. Anything but a failure of the store is a fault in the code. */
  private void repeat(Supplier<Mono<Duration>> round) {
    if (stopping) {
      return;
    }
    round
        .get()
        .onErrorReturn(StoreException.class, ofMillis(500))
        .subscribe(
            pause -> connection.later(pause.toMillis(), () -> repeat(round)),
            failure -> world.violations.add(failure.toString()));
  }
}
