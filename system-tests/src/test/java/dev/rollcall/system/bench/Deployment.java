package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.lastingly;
import static dev.rollcall.system.rig.Waits.timed;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One of each part, for a fleet of 10,000 instances. */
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

  /** Registers an instance, and gives the time until the gateway sends it every request. */
  Duration arrivalDelay(Backend probe) {
    return timed(() -> api.register("probe", probe)).plus(untilGatewayAnswers(200));
  }

  /** The same for its deregistration. */
  Duration removalDelay(Backend probe) {
    return timed(() -> api.delete(Api.path("probe", probe.id()))).plus(untilGatewayAnswers(404));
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

  private Duration untilGatewayAnswers(int status) {
    return lastingly(() -> Load.once(gateway.url() + "/probe/").expect(status));
  }
}
