package dev.rollcall.system.eureka;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class BridgeTest {
  /** A Spring client registers before its port opens, on either registry. */
  private static final String WITHHELD = "--eureka.instance.initial-status=OUT_OF_SERVICE";

  private static final int IMPORT_TTL_SECONDS = Scale.of(6, 60);

  @AutoClose private final Server old = Eureka.server();
  @AutoClose private final Etcd etcd = new Etcd();

  @AutoClose
  private final Server rollcall =
      Server.registry(
          etcd.url(),
          "--rollcall.eureka.bridge.url=http://127.0.0.1:"
              + Project.freePort()
              + "/eureka,"
              + old.url()
              + "/eureka/",
          "--rollcall.eureka.bridge.interval=500ms",
          "--rollcall.eureka.bridge.ttl=" + IMPORT_TTL_SECONDS);

  private final Eureka onOld = new Eureka(old.url());
  private final Eureka onNew = new Eureka(rollcall.url());

  @Test
  void aServiceMovesOverAndBackWithNoFailedCallFromEitherSide() {
    eventually(() -> onOld.get("/apps").expect(200));
    try (Server oldCaller = Eureka.gateway(onOld.url());
        Server newCaller = Eureka.gateway(onNew.url());
        Server atOld = Eureka.app("client-service", onOld.url(), WITHHELD)) {
      admit(onOld, atOld);
      List<Server> callers = List.of(oldCaller, newCaller);
      awaitServedBy(callers, atOld);

      try (Load fromOld = new Load(oldCaller.url() + "/auth/");
          Load fromNew = new Load(newCaller.url() + "/auth/");
          Server atNew = Eureka.app("client-service", onNew.url(), WITHHELD)) {
        admit(onNew, atNew);
        awaitServedBy(callers, atOld, atNew);
        retire(onOld, atOld, callers, atNew);

        atOld.process().start();
        admit(onOld, atOld);
        awaitServedBy(callers, atOld, atNew);
        retire(onNew, atNew, callers, atOld);
        fromOld.assertNoFailure();
        fromNew.assertNoFailure();
      }
      for (Eureka side : List.of(onOld, onNew)) {
        eventually(
            () ->
                assertThat(side.json("/apps/CLIENT-SERVICE").findValuesAsString("status"))
                    .as("nothing loops")
                    .containsOnlyOnce("UP"));
      }

      int logged = rollcall.process().log().length();
      old.process().kill();
      eventually(
          () ->
              assertThat(rollcall.process().log().substring(logged))
                  .contains(old.url() + "/eureka does not answer"));
      throughout(
          ofSeconds(IMPORT_TTL_SECONDS + 2),
          () -> assertThat(rollcall.api().ids("client-service")).containsExactly(id(atOld)));
    }
  }

  private static void admit(Eureka registry, Server instance) {
    eventually(() -> instance.api().get("/").expect(200));
    eventually(
        () ->
            registry
                .put("/apps/CLIENT-SERVICE/" + id(instance) + "/status?value=UP", "")
                .expect(200));
  }

  private static void retire(
      Eureka registry, Server instance, List<Server> callers, Server remaining) {
    registry
        .put("/apps/CLIENT-SERVICE/" + id(instance) + "/status?value=OUT_OF_SERVICE", "")
        .expect(200);
    awaitServedBy(callers, remaining);
    instance.process().stop();
  }

  /** Forty calls in a row, since the load takes turns of the same round robin. */
  private static void awaitServedBy(List<Server> callers, Server... instances) {
    for (Server caller : callers) {
      eventually(
          () ->
              assertThat(
                      IntStream.range(0, 40)
                          .mapToObj(
                              each ->
                                  caller
                                      .api()
                                      .get("/auth/")
                                      .expect(200)
                                      .json()
                                      .path("instance")
                                      .asInt())
                          .collect(toSet()))
                  .isEqualTo(Stream.of(instances).map(Server::port).collect(toSet())));
    }
  }

  private static String id(Server instance) {
    return "localhost:client-service:" + instance.port();
  }
}
