package dev.rollcall.system.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Relay;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.TokenFile;
import dev.rollcall.system.rig.Waits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * etcd, two registry replicas, two controllers and two pools of one gateway. Each program reaches
 * etcd through relays of its own, and each service the replicas.
 */
final class Installation implements AutoCloseable {
  static final List<String> SERVICES = List.of("alpha", "beta");

  /** Of those, the public pool serves only this. */
  static final String PUBLIC_SERVICE = "alpha";

  /** Both pools serve it. Its transfers take as long as the caller likes. */
  static final String TRANSFERS = "transfers";

  private static final String QUOTA = "8000000";

  /** A registry replica or a controller, with its connections to etcd. */
  record Program(Server server, List<Relay> toEtcd) {}

  final TokenFile tokens = new TokenFile(SERVICES.toArray(String[]::new));
  final Path upstreams = Project.folder("upstreams");
  final Gateway gateway = new Gateway(upstreams, Map.of());
  final Path publicUpstreams = Project.folder("public");
  final Gateway publicGateway = new Gateway(publicUpstreams, Map.of());
  final List<Etcd> members;
  final List<Program> registries;
  final List<Program> controllers;
  final Map<String, List<Relay>> toRegistries;

  Installation(int memberCount) {
    members = Etcd.cluster(memberCount, "--quota-backend-bytes", QUOTA);
    registries = two(etcd -> Server.registry(etcd, tokens.option()));
    controllers = two(this::controller);
    toRegistries =
        Maps.toMap(
            SERVICES,
            service -> registries.stream().map(each -> new Relay(each.server().url())).toList());
    programs().forEach(each -> each.server().awaitReady());
  }

  List<Api> apis() {
    return registries.stream().map(each -> TokenFile.asAdmin(each.server().url())).toList();
  }

  List<String> registryUrlsFor(String service) {
    return toRegistries.get(service).stream().map(Relay::url).toList();
  }

  /** Writes outside Rollcall's keys until etcd refuses. */
  void fillEtcd() {
    String megabyte = "x".repeat(1 << 20);
    Waits.eventually(
        () ->
            assertThatThrownBy(() -> members.get(0).put("/filler", megabyte))
                .hasMessageContaining("database space exceeded"));
  }

  void makeRoomInEtcd() {
    Etcd any = members.get(0);
    Waits.eventually(
        () -> {
          any.ctl("del", "/filler");
          // A second try finds the history compacted already.
          var unused =
              catchThrowable(
                  () -> any.ctl("compact", "--physical", String.valueOf(any.revision())));
          members.forEach(member -> member.ctl("defrag"));
          any.ctl("alarm", "disarm");
          any.put("/filler", "");
        });
  }

  Stream<Program> programs() {
    return Stream.concat(registries.stream(), controllers.stream());
  }

  @Override
  public void close() {
    gateway.close();
    publicGateway.close();
    programs().forEach(each -> each.server().close());
    programs().forEach(each -> each.toEtcd().forEach(Relay::close));
    toRegistries.values().forEach(relays -> relays.forEach(Relay::close));
    members.forEach(Etcd::close);
  }

  private List<Program> two(Function<String, Server> start) {
    return Stream.generate(() -> members.stream().map(member -> new Relay(member.url())).toList())
        .limit(2)
        .map(
            relays ->
                new Program(
                    start.apply(relays.stream().map(Relay::url).collect(joining(","))), relays))
        .toList();
  }

  private Server controller(String etcdUrls) {
    return Server.start(
        "nginx-controller",
        "--rollcall.etcd.endpoints=" + etcdUrls,
        "--rollcall.guard.registry-urls="
            + registries.stream().map(each -> each.server().url()).collect(joining(",")),
        "--rollcall.folder.upstreams=" + upstreams,
        "--rollcall.folder.routes=" + upstreams.resolve("routes"),
        "--rollcall.folder.gateways=" + gateway.adminUrl(),
        "--rollcall.pools.public.upstreams=" + publicUpstreams,
        "--rollcall.pools.public.gateways=" + publicGateway.adminUrl(),
        "--rollcall.pools.public.services=" + PUBLIC_SERVICE + "," + TRANSFERS);
  }
}
