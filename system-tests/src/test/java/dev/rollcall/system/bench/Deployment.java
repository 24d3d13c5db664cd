package dev.rollcall.system.bench;

import static java.util.stream.Collectors.toSet;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One of each part, started as it is deployed, for a fleet of 10,000 instances. */
final class Deployment implements AutoCloseable {
  static final int INSTANCES = 10_000;
  static final int SERVICES = 1000;

  final Path upstreams = Project.folder("upstreams");
  final Etcd etcd = new Etcd();
  final Server registry = Contenders.registry(etcd).awaitReady();
  final Gateway gateway = new Gateway(upstreams, Map.of());
  final Server controller = Contenders.controller(etcd, registry, upstreams, gateway).awaitReady();
  final Api api = registry.api();

  /** Registers instances with 10 s leases, and sends each a heartbeat every 5 s. */
  Child beating(int first, int count, IntUnaryOperator port) {
    // Warm first, with long leases: a cold JVM on a shared core is no fleet's steady state.
    Contenders.forEach(
        first,
        first + count,
        number ->
            api.register("service-" + number % SERVICES, "i" + number, port.applyAsInt(number)));
    Wrk heartbeats = heartbeats(first, count);
    if (first == 0) {
      heartbeats.rate(10);
    }
    Child running = heartbeats.inBackground(count / 5);
    Contenders.forEach(
        first,
        first + count,
        number ->
            api.register(
                "service-" + number % SERVICES,
                "i" + number,
                port.applyAsInt(number),
                "'ttlSeconds': 10"));
    return running;
  }

  Wrk heartbeats(int first, int count) {
    return new Wrk(api.url(), "native-heartbeat", first, count, SERVICES);
  }

  /** Nothing registers these again, so one that ever left is still missing. */
  long missing(int from, int to) {
    Set<String> listed =
        IntStream.range(0, SERVICES)
            .mapToObj(number -> api.ids("service-" + number))
            .flatMap(List::stream)
            .collect(toSet());
    return IntStream.range(from, to).filter(number -> !listed.contains("i" + number)).count();
  }

  @Override
  public void close() {
    controller.close();
    gateway.close();
    registry.close();
    etcd.close();
  }
}
