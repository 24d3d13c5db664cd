package dev.rollcall.system.declared;

import static dev.rollcall.system.rig.Resources.staticService;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.netty.http.server.HttpServer;

/** StaticService files, and host names that move. */
@Tag("long")
class StaticServicesTest {
  @AutoClose
  private static final Stack stack =
      new Stack(List.of(new Etcd()), "--rollcall.admission.resolve-interval=1s");

  private final Api api = stack.api;
  @AutoClose private final Backend one = new Backend("one");
  @AutoClose private final Backend two = new Backend("two");

  @Test
  void redisIsListedWhileItRunsAndIsNeverOnTheGateway() {
    int port = Project.freePort();
    try (Child redis =
        new Child(
            "redis",
            Map.of(),
            List.of(
                Project.program("redis-server"),
                "--bind",
                "127.0.0.1",
                "--port",
                String.valueOf(port)))) {
      write(
          "cache",
          "{id: primary, host: localhost, port: "
              + port
              + ", protocol: tcp, healthCheck: {type: tcp}}");
      eventually(() -> assertThat(api.ids("cache")).containsExactly("primary"));
      api.settle();
      stack.gateway.fresh("/cache/").expect(404);

      redis.stop();
      figure("Redis stopped to unlisted", eventually(() -> assertThat(api.ids("cache")).isEmpty()));

      redis.start();
      eventually(() -> assertThat(api.ids("cache")).containsExactly("primary"));
    }
  }

  @Test
  void onlyItsOwnerChangesAnInstanceButAnOverrideWorks() {
    write("owned", entry(one));
    api.register("owned", two);
    eventually(() -> assertThat(stack.gateway.servedBy("/owned/")).containsOnly("one", "two"));
    String path = Api.path("owned", "one");

    assertThat(api.get(path).json().path("owner").asString()).isEqualTo("StaticService owned");
    assertThat(List.of(api.delete(path), api.put(path, "{\"host\": \"127.0.0.1\", \"port\": 1}")))
        .allSatisfy(reply -> assertThat(reply.expect(409).body()).contains("StaticService owned"));
    api.delete("/eureka/apps/OWNED/one").expect(409);
    api.put("/eureka/apps/OWNED/one/metadata?a=b", "").expect(409);
    api.send(
            "POST",
            "/eureka/apps/OWNED",
            "{\"instance\": {\"instanceId\": \"one\", \"app\": \"OWNED\", \"hostName\":"
                + " \"localhost\", \"ipAddr\": \"127.0.0.1\", \"dataCenterInfo\": {\"name\":"
                + " \"MyOwn\"}}}")
        .expect(409);

    api.put(path + "/override?wait=50s", "{\"status\": \"OUT_OF_SERVICE\"}").expect(200);
    write("owned", entry(one).replace("}", ", zone: east}"));
    eventually(() -> assertThat(api.ids("owned", "status=any&zone=east")).containsExactly("one"));
    assertThat(stack.gateway.servedBy("/owned/")).containsOnly("two");
  }

  @Test
  void aBadFileOrHostKeepsTheLastValidInstancesAndHoldsUpNoOtherFile() throws IOException {
    write("typos", entry(one));
    eventually(() -> assertThat(api.ids("typos")).containsExactly("one"));

    Map.of(
            "{host: 127.0.0.1, port: eighty}",
                "typos.yaml line 2: instances[0].port must be a whole number",
            "{host: unknown.test, port: 80}",
                "StaticService typos is refused: host unknown.test does not resolve",
            "{id: one, host: 0.0.0.0, port: 80}", "which is an unspecified address")
        .forEach(
            (instance, message) -> {
              write("typos", instance);
              eventually(() -> assertThat(stack.controller.process().log()).contains(message));
              String id = "beside-" + message.length();
              write("unharmed", entry(two).replace("two", id));
              eventually(() -> assertThat(api.ids("unharmed")).containsExactly(id));
              assertThat(api.lookup("typos").findValuesAsString("port"))
                  .containsExactly(String.valueOf(one.port()));
            });

    Files.delete(stack.routes.resolve("typos.yaml"));
    eventually(() -> assertThat(api.ids("typos", "status=any")).isEmpty());
  }

  @Test
  void aHostNameIsFollowedButNotIntoNothingOrToARefusedAddress() {
    Child.resolve("moving.test", "127.0.0.1");
    try (Backend moved =
            new Backend("moved", HttpServer.create().host("127.0.0.2").port(one.port()));
        Server eager =
            Server.registry(stack.etcdUrls(), "--rollcall.admission.resolve-interval=1s")
                .awaitReady()) {
      write("moving-static", entry(one).replace("127.0.0.1", "moving.test"));
      eager.api().register("moving-self", one, "'host': 'moving.test'");
      List<String> paths = List.of("/moving-static/", "/moving-self/");
      paths.forEach(
          path -> eventually(() -> assertThat(stack.gateway.servedBy(path)).containsOnly("one")));

      Child.resolve("moving.test", "127.0.0.2");
      paths.forEach(
          path ->
              eventually(() -> assertThat(stack.gateway.servedBy(path)).containsOnly(moved.id())));

      for (String[] addresses : new String[][] {{}, {"0.0.0.0"}, {"127.0.0.1", "127.0.0.2"}}) {
        Child.resolve("moving.test", addresses);
        throughout(
            ofSeconds(3),
            () ->
                assertThat(Stream.of("moving-static", "moving-self"))
                    .allSatisfy(
                        service ->
                            assertThat(api.lookup(service).findValuesAsString("address"))
                                .containsExactly("127.0.0.2")));
      }
    }
  }

  @Test
  void anotherInstallationOnTheSameEtcdRemovesNothingAndChecksNoHealth() throws IOException {
    write("shared", entry(one));
    eventually(() -> assertThat(api.ids("shared")).containsExactly("one"));
    Path routes = Project.folder("routes");
    Project.write(
        routes.resolve("other.yaml"),
        staticService("shared", entry(two), entry(two).replace("two", "one")));
    try (Server other =
        Server.start(
            "nginx-controller",
            "--rollcall.etcd.endpoints=" + stack.etcdUrls(),
            "--rollcall.guard.registry-urls=" + stack.registry.url(),
            "--rollcall.admission.allow-loopback=true",
            "--rollcall.declared.installation=other",
            "--rollcall.folder.routes=" + routes,
            "--rollcall.folder.gateways=")) {
      eventually(() -> assertThat(api.ids("shared")).containsExactly("one", "two"));
      api.register(
          "checked-once", one, "'healthCheck': {'path': '/ready', 'intervalSeconds': 3600}");
      String stored =
          stack
              .etcd
              .ctl("get", "--prefix", Etcd.instanceKey("shared", ""), "-w", "json")
              .replaceFirst(".*\"kvs\"", "");

      throughout(
          ofSeconds(7),
          () ->
              assertThat(
                      stack.etcd.ctl(
                          "get", "--prefix", Etcd.instanceKey("shared", ""), "-w", "json"))
                  .endsWith(stored));
      assertThat(other.process().log())
          .contains("shared/one of the StaticService shared is refused");
      assertThat(other.metric("rollcall_declared_refused")).isOne();
      assertThat(one.probes())
          .as("probes of an hourly check, which each checker would begin with one")
          .isOne();

      Files.delete(routes.resolve("other.yaml"));
      eventually(() -> assertThat(api.ids("shared")).containsExactly("one"));
    }
    // Its pool would hold up the drains of the other tests.
    eventually(() -> api.delete("/v1/gateways?installation=other").expect(204));
  }

  @Test
  void aWipeAndARestartLoseNoRequestAndNoOverride() {
    write("lasting", entry(one), entry(two));
    eventually(() -> assertThat(api.ids("lasting")).hasSize(2));
    api.put(Api.path("lasting", "two") + "/override?wait=50s", "{\"status\": \"OUT_OF_SERVICE\"}")
        .expect(200);

    try (Load load = stack.gateway.load("/lasting/")) {
      stack.etcd.wipe();
      stack.etcd.process().start();
      eventually(() -> assertThat(stack.etcd.births("lasting")).hasSize(2));
      eventually(() -> assertThat(api.isStale()).isFalse());
      List<String> births = stack.etcd.births("lasting");

      stack.controller.process().kill();
      stack.controller.process().start();
      eventually(api::settle);

      load.assertNoFailure();
      assertThat(stack.etcd.births("lasting")).isEqualTo(births);
      assertThat(two.requests()).isZero();
    }
  }

  private static void write(String name, String... instances) {
    Project.write(stack.routes.resolve(name + ".yaml"), staticService(name, instances));
  }

  private static String entry(Backend backend) {
    return "{id: " + backend.id() + ", host: 127.0.0.1, port: " + backend.port() + "}";
  }
}
