package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** etcd, a registry, a controller and a gateway, each a real process. */
public final class Stack implements AutoCloseable {
  private static Stack shared;

  public final List<Etcd> members;
  public final Etcd etcd;
  public final Path upstreams = Project.folder("upstreams");
  public final Path routes = Project.folder("routes");
  public final Server registry;
  public final Server controller;
  public final Gateway gateway;
  public final Api api;

  public Stack() {
    this(List.of(new Etcd()));
  }

  public Stack(List<Etcd> members, String... controllerOptions) {
    this(members, Map.of(), controllerOptions);
  }

  public Stack(
      List<Etcd> members, Map<String, String> gatewaySettings, String... controllerOptions) {
    this(members, List.of(), gatewaySettings, controllerOptions);
  }

  public Stack(TokenFile tokens, String... registryOptions) {
    this(List.of(new Etcd()), Lists.asList(tokens.option(), registryOptions), Map.of());
  }

  private Stack(
      List<Etcd> members,
      List<String> registryOptions,
      Map<String, String> gatewaySettings,
      String... controllerOptions) {
    this.members = members;
    etcd = members.get(0);
    registry = Server.registry(etcdUrls(), registryOptions.toArray(String[]::new));
    api = registryOptions.isEmpty() ? registry.api() : TokenFile.asAdmin(registry.url());
    gateway = new Gateway(upstreams, gatewaySettings);
    controller = newController(controllerOptions);
    registry.awaitReady();
    eventually(
        () ->
            assertThat(api.get("/v1/gateways").json().at("/gateways/0/current").asBoolean(false))
                .isTrue());
  }

  /** One for all tests that break nothing and use service names and routes of their own. */
  public static synchronized Stack shared() {
    if (shared == null) {
      shared = new Stack();
    }
    return shared;
  }

  public String etcdUrls() {
    return members.stream().map(Etcd::url).collect(joining(","));
  }

  public Server newController(String... options) {
    return Server.start(
        "nginx-controller",
        Stream.concat(
                Stream.of(
                    "--rollcall.etcd.endpoints=" + etcdUrls(),
                    "--rollcall.admission.allow-loopback=true",
                    "--rollcall.guard.registry-urls=" + registry.url(),
                    "--rollcall.folder.upstreams=" + upstreams,
                    "--rollcall.folder.routes=" + routes,
                    "--rollcall.folder.gateways=" + gateway.adminUrl()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** Writes a route file. */
  public void declare(String name, String spec) {
    Project.write(routes.resolve(name + ".yaml"), Resources.route(name, spec));
  }

  /** Writes a route file, and waits until every gateway has the route. */
  public void enforce(String name, String spec) {
    int before = api.events("id=" + name, "route").size();
    declare(name, spec);
    eventually(() -> assertThat(api.events("id=" + name, "route")).hasSizeGreaterThan(before));
    api.settle();
  }

  public String file() {
    return Project.read(upstreams.resolve("rollcall.conf"));
  }

  @Override
  public void close() {
    gateway.close();
    controller.close();
    registry.close();
    members.forEach(Etcd::close);
  }
}
