package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Login;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Resources;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** An installation with a public pool, and a second installation on the same etcd. */
@Tag("long")
class PoolsTest {

  private static final Path PUBLIC_FOLDER = Project.folder("public");

  @AutoClose private static Gateway outside;
  @AutoClose private static Stack stack;
  private static Api api;
  private static CommandLine rollcall;

  @AutoClose private final Backend backend = new Backend("a");

  @BeforeAll
  static void start() {
    outside = new Gateway(PUBLIC_FOLDER, Map.of());
    stack =
        new Stack(
            List.of(new Etcd()),
            "--rollcall.pools.public.upstreams=" + PUBLIC_FOLDER,
            "--rollcall.pools.public.gateways=" + outside.adminUrl(),
            "--rollcall.pools.public.services=web-*");
    api = stack.api;
    rollcall = new CommandLine(stack, "");
  }

  @Test
  void aPoolServesOnlyItsRoutesAndListedServicesAndIsReloadedOnlyForThem() {
    List.of("shop", "web-blog", "ledger").forEach(service -> api.register(service, backend));
    stack.declare("shop-limits", "{service: shop, maxBodySize: 1Ki}");
    stack.declare("inside", "{service: ledger, paths: [/buy, /books]}");
    stack.declare("outside", "{service: shop, paths: [/buy], pools: [Public]}");
    eventually(() -> outside.send("POST", "/buy", "x".repeat(1025)).expect(413));

    List.of("/buy", "/web-blog/").forEach(path -> outside.fresh(path).expect(200));
    List.of("/shop/", "/ledger/", "/books").forEach(path -> outside.fresh(path).expect(404));
    outside.fresh("/", "Host", "ledger.localhost").expect(404);
    eventually(() -> stack.gateway.send("POST", "/buy", "x".repeat(1025)).expect(200));

    long generation = outside.caughtUp().generation();
    api.delete(Api.path("ledger", "a") + "?wait=50s").expect(200);
    // A lift waits for every pool.
    api.delete("/v1/maintenance/none?wait=50s").expect(200);
    assertThat(outside.generation()).isEqualTo(generation);
    assertThat(stack.controller.metric("rollcall_publications_total{pool=\"public\"}"))
        .isPositive();
    eventually(
        () ->
            assertThat(rollcall.expect(0, "why shop a"))
                .contains("(pool public) is up to date", "outside: /buy; in the pool public"));
  }

  @Test
  void aPoolAsksALoginServiceThatItDoesNotExposeAndHoldsUpItsDrain() {
    try (Login login = new Login()) {
      api.register("web-pay", backend);
      api.register("login", "a", login.port());
      stack.enforce("web-pay", "{service: web-pay, auth: {service: login, path: /check}}");

      eventually(() -> outside.fresh("/web-pay/").expect(401));
      eventually(() -> outside.fresh("/web-pay/", "Authorization", "alice").expect(200));
      outside.fresh("/login/check", "Authorization", "alice").expect(404);
      outside.process().freeze();
      try {
        assertThat(api.delete(Api.path("login", "a") + "?wait=2s").expect(202).body())
            .contains(URI.create(outside.adminUrl()).getAuthority());
      } finally {
        outside.process().thaw();
      }
    }
  }

  @Test
  void aFrozenPoolHoldsUpOnlyTheDrainsOfWhatItsGatewaysMayStillServe() {
    List.of("web-held", "was-public", "never-public")
        .forEach(service -> api.register(service, backend, "'zone': '" + service + "'"));
    stack.declare("withdrawn", "{service: was-public, paths: [/was], pools: public}");
    eventually(() -> outside.fresh("/was").expect(200));

    outside.process().freeze();
    try {
      stack.declare("withdrawn", "{service: was-public, paths: [/was]}");
      eventually(() -> stack.gateway.fresh("/was").expect(200));
      assertThat(rollcall.expect(0, "why never-public a")).doesNotContain("pool public");
      api.maintain("free?force=true&wait=50s", "'zone': 'never-public'").expect(200);
      api.delete(Api.path("never-public", "a") + "?wait=50s").expect(200);
      for (String service : List.of("web-held", "was-public")) {
        assertThat(
                api.delete(Api.path(service, "a") + "?wait=2s").expect(202).json().path("pending"))
            .extracting(JsonNode::asString)
            .containsExactly(URI.create(outside.adminUrl()).getAuthority());
      }
      api.maintain("held?wait=2s", "'zone': 'web-held'").expect(202);
    } finally {
      outside.process().thaw();
    }

    api.delete(Api.path("was-public", "a") + "?wait=50s").expect(200);
    eventually(() -> assertThat(gateways().path("pools").toString()).doesNotContain("was-public"));
  }

  @Test
  void aRouteForAPoolThatIsMissingIsPointedOut() {
    stack.declare("misspelt", "{service: any, paths: [/any], pools: [pubilc]}");

    eventually(
        () ->
            assertThat(stack.controller.process().log())
                .contains("There is no pool pubilc; this installation has default, public."));
  }

  @Test
  void anotherInstallationHoldsUpDrainsWhileItsControllerIsGoneUntilItIsForgotten() {
    Path home = Project.folder("second");
    Project.write(
        home.resolve("routes/static.yaml"),
        Resources.staticService("theirs", "{id: a, host: 127.0.0.1, port: 9}"));
    api.register("shared", backend);
    try (Gateway theirs = new Gateway(home.resolve("upstreams"), Map.of());
        Server second = controller(home, theirs)) {
      eventually(() -> theirs.fresh("/shared/").expect(200));
      eventually(() -> assertThat(api.ids("theirs")).hasSize(1));
      String name = Project.read(home.resolve("upstreams/.installation"));
      assertThat(gateways().path("gateways").findValuesAsString("installation")).contains(name);
      assertThat(rollcall.expect(1, "gateways forget " + name)).contains("is running");
      second.process().stop();

      String answer = rollcall.expect(3, "drain shared a --wait 3s");

      theirs.fresh("/shared/").expect(200);
      assertThat(answer).contains("`rollcall gateways forget " + name + " default`");
      assertThat(stack.registry.metric("rollcall_pools_unattended")).isOne();
      assertThat(rollcall.expect(0, "gateways")).containsPattern(name + " +default +127");
      rollcall.expect(1, "gateways forget " + name + " public");
      rollcall.expect(0, "gateways forget " + name + " default");
      rollcall.expect(0, "drain shared a");
      assertThat(api.ids("theirs")).isEmpty();
    }
  }

  @Test
  void aReinstallWithFewerPoolsLeavesNoneBehind() {
    Path home = Project.folder("reinstalled");
    try (Gateway theirs = new Gateway(home.resolve("upstreams"), Map.of())) {
      try (Server first =
          controller(
              home,
              theirs,
              "--rollcall.pools.gone.upstreams=" + home.resolve("gone"),
              "--rollcall.pools.gone.gateways=http://127.0.0.1:" + Project.freePort(),
              "--rollcall.pools.gone.services=*")) {
        eventually(() -> assertThat(gateways().path("pools")).hasSize(4));
        first.process().stop();
      }
      Shell.run("rm", "-r", home.resolve("upstreams").toString());

      try (Server again = controller(home, theirs)) {
        eventually(() -> assertThat(gateways().path("pools")).hasSize(3));
        api.settle();
        again.process().stop();
      }
    }
    rollcall.expect(0, "gateways forget " + Project.read(home.resolve("upstreams/.installation")));
  }

  private static JsonNode gateways() {
    return api.get("/v1/gateways").expect(200).json();
  }

  private static Server controller(Path home, Gateway gateway, String... options) {
    return Server.start(
        "nginx-controller",
        Stream.concat(
                Stream.of(
                    "--rollcall.etcd.endpoints=" + stack.etcdUrls(),
                    "--rollcall.admission.allow-loopback=true",
                    "--rollcall.guard.registry-urls=" + stack.registry.url(),
                    "--rollcall.folder.upstreams=" + home.resolve("upstreams"),
                    "--rollcall.folder.routes=" + home.resolve("routes"),
                    "--rollcall.folder.gateways=" + gateway.adminUrl()),
                Stream.of(options))
            .toArray(String[]::new));
  }
}
