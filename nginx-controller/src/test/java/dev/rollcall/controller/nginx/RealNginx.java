package dev.rollcall.controller.nginx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.controller.platform.ConfigFile;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** The installed nginx, under the gateway's script. */
final class RealNginx implements AutoCloseable {

  private final Path folder = Files.createTempDirectory("nginx");
  private final Process process;

  /** Serves a file. Each answer names its service and its stripped prefix. */
  RealNginx(String body, String... arguments) throws IOException {
    assumeTrue(
        Arrays.stream(System.getenv("PATH").split(":", -1))
            .anyMatch(dir -> Files.isExecutable(Path.of(dir, "nginx"))),
        "nginx is not on the PATH");
    Files.writeString(folder.resolve(ConfigFile.NAME), new ConfigFile(1, "epoch", body).text());
    ProcessBuilder script =
        new ProcessBuilder("sh", "../helm/rollcall/gateway/gateway.sh").redirectErrorStream(true);
    script.command().addAll(List.of(arguments));
    Map<String, String> settings = script.environment();
    settings.put("GATEWAY_UPSTREAMS_DIR", folder.toString());
    settings.put("GATEWAY_WORK_DIR", folder + "/work");
    settings.put("GATEWAY_LISTEN", "unix:" + folder + "/public");
    settings.put("GATEWAY_ADMIN_LISTEN", "unix:" + folder + "/admin");
    settings.put("GATEWAY_EXPORT_LISTEN", "unix:" + folder + "/export");
    settings.put("GATEWAY_ACCESS_LOG", "/dev/null json");
    if (arguments.length == 0) {
      Files.writeString(
          Files.createDirectory(folder.resolve("server")).resolve("tell.conf"),
          "add_header Routed \"[$rollcall_service $rollcall_prefix]\" always;");
      settings.put("GATEWAY_EXTRA_DIR", folder.toString());
    }
    process = script.start();
  }

  static void assertAccepts(String body) throws IOException, InterruptedException {
    try (RealNginx check = new RealNginx(body, "check")) {
      String output = new String(check.process.getInputStream().readAllBytes(), UTF_8);
      assertThat(check.process.waitFor()).as(output).isZero();
    }
  }

  /** The service and the stripped prefix of a request. */
  String route(String host, String path) throws IOException {
    Path socket = folder.resolve("public");
    // nginx's test of the files listens too, but has no workers.
    await()
        .pollDelay(Duration.ZERO)
        .atMost(ofSeconds(60))
        .until(() -> process.descendants().filter(RealNginx::isNginx).count() > 2);
    try (SocketChannel caller = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      caller.write(UTF_8.encode("GET " + path + " HTTP/1.0\r\nHost: " + host + "\r\n\r\n"));
      return new String(Channels.newInputStream(caller).readAllBytes(), UTF_8)
          .replaceFirst("(?s).*Routed: \\[(.*?)].*", "$1")
          .strip();
    }
  }

  private static boolean isNginx(ProcessHandle handle) {
    return handle.info().command().orElse("").endsWith("/nginx");
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    FileSystemUtils.deleteRecursively(folder);
  }
}
