package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What reaches the parts that ask for no token. */
class StrangersTest {
  private final Stack stack = Stack.shared();

  /** The address is one that no machine has, so nothing can listen there. */
  @Test
  void aRegistryWithNoTokensDoesNotStartBeyondLoopback() {
    try (Child registry =
        new Child(
            "registry-api",
            Map.of("SERVER_ADDRESS", "192.0.2.1", "ROLLCALL_ETCD_ENDPOINTS", stack.etcdUrls()),
            List.of("java", "-XX:TieredStopAtLevel=1", "-jar", Project.jar("registry-api")))) {
      assertThat(registry.awaitExit()).isOne();
      assertThat(registry.log())
          .contains("rollcall.security.tokens", "server.address", "rollcall.security.open=true");
    }
  }

  @Test
  void theGatewaysAdminPortIsOnLoopbackUnlessItIsSet() {
    assertThat(
            Shell.run(
                "sh", "-c", ". helm/rollcall/gateway/settings.sh && echo $GATEWAY_ADMIN_LISTEN"))
        .isEqualTo("127.0.0.1:8001\n");
  }

  @Test
  void aRequestLineCountsOnlyIfAGatewaySentIt() throws IOException {
    try (Backend backend = new Backend("a");
        DatagramSocket stranger = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      stack.api.register("slandered", backend);
      stack.api.settle();
      byte[] line =
          ("<190>Jan  1 00:00:00 rollcall: 1 500 0.001 slandered - 127.0.0.1:" + backend.port())
              .getBytes(UTF_8);

      stranger.send(
          new DatagramPacket(
              line, line.length, InetAddress.getLoopbackAddress(), stack.controller.port()));
      stack.gateway.fresh("/slandered/").expect(200);

      // Lines are read in order, so the stranger's has been read once the gateway's is counted.
      eventually(() -> assertThat(metrics()).contains("code=\"200\",service=\"slandered\""));
      assertThat(metrics()).doesNotContain("code=\"500\",service=\"slandered\"");
    }
  }

  private String metrics() {
    return stack.controller.api().get("/actuator/prometheus").body();
  }
}
