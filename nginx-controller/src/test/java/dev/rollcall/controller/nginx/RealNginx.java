package dev.rollcall.controller.nginx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.controller.platform.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** Asks the installed nginx whether it would load a file. */
final class RealNginx {
  private RealNginx() {}

  static void assertAccepts(String body) throws IOException, InterruptedException {
    assumeTrue(
        Arrays.stream(System.getenv("PATH").split(":", -1))
            .anyMatch(dir -> Files.isExecutable(Path.of(dir, "nginx"))),
        "nginx is not on the PATH");
    Path folder = Files.createTempDirectory("nginx");
    try {
      Files.writeString(folder.resolve(ConfigFile.NAME), new ConfigFile(1, "epoch", body).text());
      ProcessBuilder check =
          new ProcessBuilder("sh", "../helm/rollcall/gateway/gateway.sh", "check")
              .redirectErrorStream(true);
      check
          .environment()
          .putAll(
              Map.of(
                  "GATEWAY_UPSTREAMS_DIR",
                  folder.toString(),
                  "GATEWAY_WORK_DIR",
                  folder + "/work",
                  "GATEWAY_LISTEN",
                  "unix:" + folder + "/public",
                  "GATEWAY_ACCESS_LOG",
                  "/dev/null json",
                  "GATEWAY_ADMIN_LISTEN",
                  "unix:" + folder + "/admin",
                  "GATEWAY_EXPORT_LISTEN",
                  "unix:" + folder + "/export"));
      Process process = check.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
  }
}
