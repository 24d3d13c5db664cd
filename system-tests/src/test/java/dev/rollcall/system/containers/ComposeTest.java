package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.ShopRoutes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("containers")
class ComposeTest {
  private final int apiPort = Project.freePort();
  private final int gatewayPort = Project.freePort();
  private final int dnsPort = Project.freePort();
  private final String gateway = "http://127.0.0.1:" + gatewayPort;
  private final Api api = new Api("http://127.0.0.1:" + apiPort);

  @Test
  void servesTheDemoAndTheRoutesAndFollowsScalingAndAKill() {
    try {
      compose("up", "--build", "--wait");
      eventually(() -> assertThat(served()).hasSize(2));

      for (String transport : List.of("+notcp", "+tcp")) {
        assertThat(
                Shell.run(
                        Project.program("dig"),
                        "@127.0.0.1",
                        "-p",
                        "" + dnsPort,
                        transport,
                        "+short",
                        "policy-service.service.rollcall.internal")
                    .lines())
            .hasSize(2);
      }

      assertThat(compose("exec", "-T", "registry", "rollcall", "ls"))
          .containsPattern("policy-service +2 +2");

      compose("up", "--wait", "--no-build", "--no-recreate", "--scale", "demo=5");
      eventually(() -> assertThat(served()).hasSize(5));

      Shell.run("docker", "kill", compose("ps", "-q", "demo").lines().findFirst().orElseThrow());
      eventually(() -> assertThat(api.ids("policy-service")).hasSize(4));
      eventually(
          () ->
              assertThat(served()).containsExactlyInAnyOrderElementsOf(api.ids("policy-service")));

      api.register(
          "client-service",
          "a",
          8080,
          "'host': " + api.lookup("policy-service").at("/instances/0/address"));
      api.settle();
      ShopRoutes.assertServedAt(gateway);
    } finally {
      Project.write(Project.folder("compose").resolve("log"), compose("logs"));
      compose("down", "--volumes", "--timeout=1");
    }
  }

  private Set<String> served() {
    return IntStream.range(0, 15)
        .mapToObj(
            each ->
                Load.once(gateway + "/policy-service/")
                    .expect(200)
                    .json()
                    .path("instance")
                    .asString())
        .collect(toSet());
  }

  private String compose(String... arguments) {
    return Shell.run(
        Map.of(
            "ROLLCALL_API_PORT",
            "" + apiPort,
            "ROLLCALL_GATEWAY_PORT",
            "" + gatewayPort,
            "ROLLCALL_DNS_PORT",
            "" + dnsPort),
        Stream.concat(
                Stream.of(Project.program("docker"), "compose", "-p", "rollcall-test"),
                Stream.of(arguments))
            .toList());
  }
}
