package dev.rollcall.system.scripts;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the files of dist/ outside the checkout. It needs Helm, as the container tests do. */
@Tag("containers")
class DistTest {
  @TempDir private Path folder;

  @Test
  void anInstanceRegistersIsRoutedAndIsDrainedByTheCommandLine() {
    String unpack = Project.find("(tar -xzf .*)", "docs/operations.md").findFirst().orElseThrow();
    Shell.run(
        "sh",
        "-c",
        "scripts/release --no-build && cp dist/* $0 && cd $0 && "
            + unpack
            + " && mkdir -p helm/rollcall && mv gateway helm/rollcall",
        folder.toString());
    int port = Project.freePort();
    Api api = new Api("http://127.0.0.1:" + port);

    try (Etcd etcd = new Etcd();
        Backend backend = new Backend("a");
        Gateway gateway = new Gateway(folder, folder.resolve("upstreams"), Map.of());
        Child registry = start("registry-api", port, etcd, "");
        Child controller =
            start(
                "nginx-controller",
                Project.freePort(),
                etcd,
                "--rollcall.folder.gateways=" + gateway.adminUrl())) {
      eventually(() -> api.register("pay", backend));
      eventually(() -> gateway.fresh("/pay/").expect(200));

      assertThat(
              Shell.run(
                  Map.of("ROLLCALL_URL", api.url()),
                  List.of(folder.resolve("rollcall").toString(), "drain", "pay", "a")))
          .contains("pay/a is drained");

      gateway.fresh("/pay/").expect(503);
      assertThat(Shell.run(folder.resolve("rollcall-run").toString(), "--help"))
          .startsWith("usage");
      assertThat(folder.resolve("rollcall-run@.service")).exists();
      assertThat(List.of(registry.log(), controller.log())).noneMatch(log -> log.contains("ERROR"));
    }
  }

  private Child start(String program, int port, Etcd etcd, String option) {
    return new Child(
        program,
        Map.of(
            "ROLLCALL_ETCD_ENDPOINTS",
            etcd.url(),
            "ROLLCALL_ADMISSION_ALLOW_LOOPBACK",
            "true",
            "SERVER_ADDRESS",
            "127.0.0.1"),
        List.of(
            "sh",
            "-c",
            "cd $0 && exec java @jvm.options -jar %s-*.jar --server.port=%d %s"
                .formatted(program, port, option),
            folder.toString()));
  }
}
