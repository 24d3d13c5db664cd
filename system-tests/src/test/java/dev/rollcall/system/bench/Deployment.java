package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.lastingly;
import static dev.rollcall.system.rig.Waits.timed;
import static dev.rollcall.system.rig.Waits.upTo;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;

import com.google.common.math.IntMath;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One of each part, with a gateway for each pool. */
final class Deployment implements AutoCloseable {
  static final int INSTANCES = 10_000;
  static final int SERVICES = 1000;

  final Names names;
  final Etcd etcd = new Etcd();
  final Server registry = Contenders.registry(etcd).awaitReady();
  final Api api = registry.api();
  final Server controller;

  /** The gateway of the first pool that has services. */
  final Gateway gateway;

  private final List<Gateway> gateways = new ArrayList<>();
  private final String probeService;

  Deployment() {
    this(Names.alike(SERVICES), List.of());
  }

  /** With pools, these share the services, and the default pool has none. */
  Deployment(Names services, List<String> pools) {
    Path upstreams = Project.folder("upstreams");
    gateways.add(new Gateway(upstreams, Map.of()));
    List<String> options = new ArrayList<>();
    options.add("--rollcall.gateway.automatic-routes=" + pools.isEmpty());
    for (String pool : pools) {
      Path folder = Project.folder("upstreams");
      Gateway own = new Gateway(folder, Map.of());
      gateways.add(own);
      Stream.of("upstreams=" + folder, "gateways=" + own.adminUrl(), "services=" + pool + "-*")
          .forEach(setting -> options.add("--rollcall.pools." + pool + "." + setting));
    }
    names = pools.isEmpty() ? services : services.dealtTo(pools);
    probeService = names.of(0) + "-probe";
    gateway = gateways.get(pools.isEmpty() ? 0 : 1);
    controller =
        Contenders.controller(
                etcd, registry, upstreams, gateways.get(0), options.toArray(String[]::new))
            .awaitReady();
  }

  Wrk load(String operation, int first, int count) {
    return Wrk.of(api.url(), operation, first, count, names);
  }

  /** Registers instances at one port, and keeps sending each a heartbeat every half TTL. */
  Child beating(int first, int count, int port, int ttlSeconds) {
    load("native-register", first, count)
        .with("PORT", port)
        .with("TTL", ttlSeconds)
        .rateOfOneEach();
    return heartbeats(first, count, ttlSeconds);
  }

  Child heartbeats(int first, int count, int ttlSeconds) {
    return load("native-heartbeat", first, count)
        .inBackground(IntMath.divide(2 * count, ttlSeconds, RoundingMode.UP));
  }

  /** Registers an instance, and gives the time from its deregistration until it gets no request. */
  Duration removalDelay(Backend probe) {
    api.register(probeService, probe);
    untilGatewayAnswers(200);
    return timed(() -> api.delete(Api.path(probeService, probe.id())))
        .plus(untilGatewayAnswers(404));
  }

  /**
   * Registers an instance that sends no heartbeat, and gives how long after its TTL it has left.
   */
  Duration expiryDelay() {
    Duration ttl = ofSeconds(3);
    String service = probeService + "-silent";
    api.register(service, "alone", 80, "'ttlSeconds': " + ttl.toSeconds());
    return timed(() -> upTo(ofMinutes(1)).until(() -> api.ids(service).isEmpty())).minus(ttl);
  }

  /** Nothing registers these again, so one that ever left is still missing. */
  long missing(int from, int to) {
    Set<String> listed = names.all().stream().map(api::ids).flatMap(List::stream).collect(toSet());
    return IntStream.range(from, to).filter(number -> !listed.contains("i" + number)).count();
  }

  Memory memory() {
    return Memory.of(registry, controller, etcd, gateways);
  }

  @Override
  public void close() {
    controller.close();
    gateways.forEach(Gateway::close);
    registry.close();
    etcd.close();
  }

  private Duration untilGatewayAnswers(int status) {
    return lastingly(() -> Load.once(gateway.url() + "/" + probeService + "/").expect(status));
  }
}
