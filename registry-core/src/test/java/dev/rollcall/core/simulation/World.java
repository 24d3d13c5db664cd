package dev.rollcall.core.simulation;

import static java.time.Duration.ofMinutes;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Post;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;

/** Replicas, controllers and instances around a fake etcd. It notes each broken invariant. */
final class World {
  final Network network;
  final VirtualTime time;
  final FakeEtcd etcd;
  final List<Node> nodes = new ArrayList<>();
  final List<String> violations = new ArrayList<>();
  Duration maxHold = ofMinutes(15);

  /** These two take a safeguard out of the processes that start afterwards. */
  UnaryOperator<Txn> tamper = txn -> txn;

  UnaryOperator<LeaseTable.View> distort = view -> view;

  private final Map<String, Member> byKey = new LinkedHashMap<>();
  private final Map<Long, Member> byHash = new HashMap<>();
  private int started;

  World(long seed) {
    network = new Network(seed);
    time = network.time;
    etcd = network.etcd;
    etcd.observer = txn -> txn.operations().forEach(each -> observe(each, txn));
  }

  Node startReplica() {
    return start(false);
  }

  Node startController() {
    return start(true);
  }

  Node start(boolean controller) {
    Node node = new Node(this, "node" + started++, controller);
    nodes.add(node);
    return node;
  }

  List<Node> replicas() {
    return nodes.stream().filter(each -> !each.controller).toList();
  }

  List<Node> controllers() {
    return nodes.stream().filter(each -> each.controller).toList();
  }

  /** Starts instances whose heartbeats are spread evenly over their 5 s. */
  List<Member> add(String service, String zone, int count) {
    return IntStream.range(0, count)
        .mapToObj(number -> add(service, zone, byKey.size() + 1, 5000L * number / count))
        .toList();
  }

  Member add(String service, String zone, int port, long firstBeat) {
    Member member =
        new Member(
            this,
            Instances.of(
                service,
                "i" + byKey.size(),
                new Endpoint(Scheme.HTTP, "10.0.0.1", "10.0.0.1", port),
                Status.UP,
                new Traits(1, zone, null, Map.of())));
    byKey.put(Keys.instance(member.key()), member);
    byHash.put(Keys.hash(member.key()), member);
    time.after(firstBeat, member::beat);
    return member;
  }

  Member member(InstanceKey key) {
    return byKey.get(Keys.instance(key));
  }

  void run(double seconds) {
    time.run((long) (seconds * 1000));
  }

  /** Sends a request to some replica, and gives up on it after 3 s. */
  <T> Mono<T> call(Function<Registry, Mono<T>> request) {
    List<Node> replicas = replicas();
    if (replicas.isEmpty()) {
      return Mono.error(StoreException.unavailable("no replica runs"));
    }
    Node replica = replicas.get(network.random.nextInt(replicas.size()));
    Mono<Boolean> arrival =
        Mono.create(sink -> replica.connection.later(1, () -> sink.success(true)));
    return arrival
        .flatMap(arrived -> request.apply(replica.registry))
        .timeout(Mono.create(sink -> time.after(3000, () -> sink.success(true))));
  }

  List<Event> history() {
    return etcd.below(Keys.HISTORY).stream().map(each -> StoredEvent.decode(each).event()).toList();
  }

  /** Takes a change that some process's catalog shows. */
  void noteShown(Change change) {
    Member member = member(change.key());
    if (change.after() == null) {
      member.everLeft = true;
    } else {
      member.everKept |= change.after().kept() != null;
    }
  }

  private void observe(Txn.Operation operation, Txn txn) {
    Member member = byKey.get(operation.key());
    if (operation.key().startsWith(Keys.POSTS)) {
      Post.decode(operation.value()).heard().stream()
          .map(byHash::get)
          .filter(Member::isStored)
          .forEach(each -> each.protectedAt = time.millis());
    } else if (member != null && operation.value() != null) {
      if (member.deregistered) {
        violate(member, "came back after its delete");
      }
      if (!member.isStored() && txn.operations().size() == 2) {
        member.protectedAt = time.millis();
      }
    } else if (member != null && isExpiry(txn) && time.millis() < member.protectedAt + Member.TTL) {
      violate(
          member, "was reaped " + (time.millis() - member.protectedAt) + " ms after a heartbeat");
    }
  }

  void violate(Member member, String what) {
    violations.add(member.key() + " " + what + ", at " + time.millis() + " ms");
  }

  private static boolean isExpiry(Txn txn) {
    return txn.operations().stream()
        .anyMatch(
            each ->
                each.key().startsWith(Keys.HISTORY)
                    && each.value().toStringUtf8().contains("\"expired\""));
  }
}
