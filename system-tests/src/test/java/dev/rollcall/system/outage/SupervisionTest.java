package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SupervisionTest {

  @AutoClose private final Etcd etcd = new Etcd();
  private final Path upstreams = Project.folder("upstreams");

  @Test
  void aLeaderThatRunsOutOfHeapFailsLivenessAndFreesItsLock() throws IOException {
    try (Server small = controller("-Xmx48m");
        FileChannel lock = FileChannel.open(upstreams.resolve(".lock"), StandardOpenOption.WRITE)) {
      assertThat(lock.tryLock()).as("the lock, as a standby finds it").isNull();

      String record =
          """
          {"scheme":"HTTP","host":"127.0.0.1","address":"127.0.0.1","port":80,"ttlSeconds":10,"resumeSeconds":10,\
          "status":"UP","weight":1,"health":"UNCHECKED","registeredAtMillis":1,"extras":{"filler":"%s"}}\
          """;
      // Each differs, since instances share the texts that they have in common.
      String filler = "x".repeat(500_000);
      IntStream.range(0, 80)
          .forEach(
              number ->
                  etcd.put(
                      Etcd.instanceKey("bulky", "i" + number), record.formatted(number + filler)));

      eventually(() -> assertThat(lock.tryLock()).isNotNull());
      assertThat(passesLiveness(small)).isFalse();
    }
  }

  @Test
  void aLeaderIsLiveWithoutEtcdButNotWhileARoundHangs() throws IOException {
    try (Server controller = controller("--rollcall.loops.bound=5s")) {
      etcd.process().kill();
      throughout(ofSeconds(6), () -> assertThat(passesLiveness(controller)).isTrue());

      // Reading a pipe blocks, as reading from a lost network disk does.
      Path pipe = upstreams.resolve("hanging.yaml");
      Shell.run("mkfifo", pipe.toString());
      eventually(() -> controller.api().get("/actuator/health/liveness").expect(503));
      assertThat(controller.metric("rollcall_controller_leader")).isZero();

      Files.writeString(Files.move(pipe, upstreams.resolve("no-route-file")), "");
      eventually(() -> assertThat(controller.metric("rollcall_controller_leader")).isOne());
      assertThat(passesLiveness(controller)).isTrue();
    }
  }

  private Server controller(String option) {
    String nowhere = "http://127.0.0.1:" + Project.freePort();
    return Server.start(
            "nginx-controller",
            option,
            "--rollcall.etcd.endpoints=" + etcd.url(),
            "--rollcall.guard.registry-urls=" + nowhere,
            "--rollcall.folder.gateways=" + nowhere,
            "--rollcall.folder.routes=" + upstreams,
            "--rollcall.folder.upstreams=" + upstreams)
        .awaitReady();
  }

  /** As for a kubelet, no answer is a failure too. */
  private static boolean passesLiveness(Server server) {
    try {
      return Load.once(server.url() + "/actuator/health/liveness").status() == 200;
    } catch (RuntimeException noAnswer) {
      return false;
    }
  }
}
