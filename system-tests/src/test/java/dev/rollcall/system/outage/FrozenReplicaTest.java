package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FrozenReplicaTest {
  @AutoClose private final Etcd etcd = new Etcd();
  @AutoClose private final Server registry = Server.registry(etcd.url()).awaitReady();

  /** Its caller may have gone on to another replica, and registered and drained there since. */
  @Test
  void aWriteThatItsCallerGaveUpOnIsNotCarriedOutAfterTheThaw() throws IOException {
    Api api = registry.api();
    api.register("pay", "stays", 80);
    registry.process().freeze();
    for (int number = 0; number < 20; number++) {
      sendAndGiveUp("PUT", "drained" + number, "{\"host\": \"127.0.0.1\", \"port\": 80}");
      sendAndGiveUp("DELETE", "stays", "");
    }
    throughout(ofSeconds(3), () -> assertThat(etcd.births("pay")).hasSize(1));

    registry.process().thaw();
    eventually(() -> api.register("pay", "waited", 80));

    throughout(ofSeconds(3), () -> assertThat(api.ids("pay")).containsExactly("stays", "waited"));
  }

  private void sendAndGiveUp(String method, String id, String body) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), registry.port())) {
      String request =
          "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(method, Api.path("pay", id), body.length(), body);
      socket.getOutputStream().write(request.getBytes(UTF_8));
    }
  }
}
