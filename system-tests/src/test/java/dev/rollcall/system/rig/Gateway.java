package dev.rollcall.system.rig;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** nginx under the reload script. */
public final class Gateway extends Http implements AutoCloseable {
  private final int adminPort = Project.freePort();
  private final Path work = Project.folder("gateway-work");
  private final Child process;

  public Gateway(Path upstreams, Map<String, String> settings) {
    super("http://127.0.0.1:" + Project.freePort());
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "GATEWAY_NGINX", Project.program("nginx"),
                "GATEWAY_UPSTREAMS_DIR", upstreams.toString(),
                "GATEWAY_WORK_DIR", work.toString(),
                "GATEWAY_LISTEN", URI.create(url()).getAuthority(),
                "GATEWAY_ADMIN_LISTEN", "127.0.0.1:" + adminPort));
    environment.putAll(settings);
    process =
        new Child(
            "gateway",
            environment,
            List.of("sh", Project.ROOT.resolve("helm/rollcall/gateway/gateway.sh").toString()));
  }

  public Child process() {
    return process;
  }

  public String adminUrl() {
    return "http://127.0.0.1:" + adminPort;
  }

  public long generation() {
    return status().path("generation").asLong();
  }

  /** Skips the test on an nginx whose reloads cut keep-alive connections. */
  public void assumeLosslessReloads() {
    assumeTrue(
        status().path("lingerMillis").asLong() > 0, "this nginx lacks keepalive_min_timeout");
  }

  /** A GET on a new connection, which no worker with an older file takes. */
  public Reply fresh(String path, String... headers) {
    return Load.once(url() + path, headers);
  }

  public Set<String> servedBy(String path) {
    return IntStream.range(0, 12)
        .mapToObj(each -> fresh(path).expect(200).json().path("instance").asString())
        .collect(toSet());
  }

  public long workers() {
    long master = Long.parseLong(Project.read(work.resolve("nginx.pid")).strip());
    return ProcessHandle.of(master).orElseThrow().children().count();
  }

  @Override
  public void close() {
    process.close();
  }

  private JsonNode status() {
    return Load.once(adminUrl() + "/status").json();
  }
}
