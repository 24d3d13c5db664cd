package dev.rollcall.system.eureka;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Unmodified Spring Cloud applications, with a 10 s heartbeat, a 30 s lease and a 2 s fetch. */
@Tag("long")
class SpringCloudTest {
  @AutoClose private static Stack stack;
  @AutoClose private static Server gateway;
  @AutoClose private static Server clients;
  @AutoClose private static Server sms;
  private static String registry;

  @BeforeAll
  static void start() {
    stack = new Stack();
    registry = stack.api.url() + "/eureka/";
    gateway = Eureka.gateway(registry);
    clients = Eureka.app("client-service", registry);
    // In the full run, with the default timings of Spring.
    sms =
        Eureka.app(
            "sms-router-service",
            registry,
            "--eureka.instance.lease-renewal-interval-in-seconds=" + Scale.of(10, 30),
            "--eureka.instance.lease-expiration-duration-in-seconds=" + Scale.of(30, 90));
    eventually(() -> assertThat(servedBy("/auth/login")).containsExactly(clients.port()));
    eventually(() -> assertThat(servedBy("/api/sms/send")).containsExactly(sms.port()));
  }

  @Test
  void theGatewayFollowsAScaleUpADrainARestartAndAKill() {
    eventually(
        () ->
            assertThat(stack.gateway.servedBy("/client-service/"))
                .containsExactly("" + clients.port()));
    try (Server added = Eureka.app("client-service", registry)) {
      eventually(() -> assertThat(stack.api.ids("client-service")).hasSize(2));
      figure(
          "Spring gateway follows a scale-up",
          eventually(() -> assertThat(servedBy("/auth/")).hasSize(2)));

      stack.gateway.assumeLosslessReloads();
      try (Load spring = new Load(gateway.url() + "/auth/");
          Load nginx = new Load(stack.gateway.url() + "/client-service/")) {
        Shell.run(
            Map.of(
                "REGISTRY",
                stack.api.url(),
                "APP",
                "CLIENT-SERVICE",
                "INSTANCE_ID",
                "localhost:client-service:" + added.port()),
            List.of("examples/eureka/drain.sh"));
        added.process().handle().destroy();
        eventually(() -> assertThat(Project.isListening(added.port())).isFalse());
        spring.assertNoFailure();
        nginx.assertNoFailure();
      }
    }
    try (Server moved =
        Eureka.app(
            "client-service",
            registry,
            "--eureka.instance.lease-renewal-interval-in-seconds=" + Scale.of(2, 10),
            "--eureka.instance.lease-expiration-duration-in-seconds=" + Scale.of(8, 30))) {
      eventually(
          () ->
              assertThat(stack.api.ids("client-service"))
                  .contains("localhost:client-service:" + moved.port()));
      figure(
          "Spring gateway follows a restart on a new port",
          eventually(
              () -> assertThat(servedBy("/auth/")).containsOnly(clients.port(), moved.port())));

      moved.process().kill();
      figure(
          "Spring gateway follows a kill -9",
          eventually(() -> assertThat(servedBy("/auth/")).containsOnly(clients.port())));
    }
    assertThat(stack.registry.process().log())
        .as("listed without a gap")
        .doesNotContain("sms-router-service:" + sms.port() + " left");
  }

  @Test
  void inSteadyChurnTheClientStaysOnDeltas() {
    int start = gateway.process().log().length();
    Random random = new Random(3);
    Eureka eureka = new Eureka(stack.api.url());
    try (Backend nativeInstance = new Backend("1")) {
      throughout(
          ofSeconds(Scale.of(8, 240)),
          () -> {
            String id = "i" + random.nextInt(6);
            if (random.nextBoolean()) {
              eureka.delete("/apps/CHURN/" + id);
            } else {
              eureka
                  .register(
                      Eureka.instance("churn", id, 80)
                          .put("status", random.nextBoolean() ? "UP" : "DOWN"))
                  .expect(204);
            }
          });
      stack.api.register("sms-router-service", nativeInstance);
      eventually(() -> assertThat(servedBy("/api/sms/")).containsOnly(1, sms.port()));
      stack.api.delete(Api.path("sms-router-service", "1"));
    }

    assertThat(gateway.process().log().substring(start))
        .contains("Got delta update")
        .doesNotContain("Reconcile hashcodes do not match", "Getting all instance registry info");
  }

  private static Set<Integer> servedBy(String path) {
    return IntStream.range(0, 6)
        .mapToObj(each -> gateway.api().get(path).expect(200).json().path("instance").asInt())
        .collect(toSet());
  }
}
