package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;
import java.nio.file.Files;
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
  private final int workerCount;
  private final Map<String, String> environment;
  private Child process;

  public Gateway(Path upstreams, Map<String, String> settings) {
    this(Project.ROOT, upstreams, settings);
  }

  /** Runs the script of the given checkout. */
  public Gateway(Path checkout, Path upstreams, Map<String, String> settings) {
    super("http://127.0.0.1:" + Project.freePort());
    environment =
        new HashMap<>(
            Map.of(
                "GATEWAY_NGINX", Project.program("nginx"),
                "GATEWAY_UPSTREAMS_DIR", upstreams.toString(),
                "GATEWAY_WORK_DIR", work.toString(),
                "GATEWAY_LISTEN", URI.create(url()).getAuthority(),
                "GATEWAY_ADMIN_LISTEN", "127.0.0.1:" + adminPort));
    environment.putAll(settings);
    workerCount = Integer.parseInt(settings.getOrDefault("GATEWAY_WORKERS", "2"));
    process = launch(checkout);
  }

  /** Stops nginx gracefully, and starts another checkout's script on the same ports. */
  public void restartFrom(Path checkout) {
    process.stop();
    process = launch(checkout);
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

  /** Waits until this gateway, which no controller polls, has the file that the stack's has. */
  public Gateway caughtUpWith(Stack stack) {
    stack.api.settle();
    eventually(() -> assertThat(generation()).isEqualTo(stack.gateway.generation()));
    awaitHandover();
    return this;
  }

  /** Waits until it has retired the workers of every file before the one in its folder. */
  public Gateway caughtUp() {
    Path file = Path.of(environment.get("GATEWAY_UPSTREAMS_DIR"), "rollcall.conf");
    eventually(
        () ->
            assertThat(Project.read(file))
                .contains("default " + status().path("handedOver") + ";"));
    return this;
  }

  /** Skips the test on an nginx whose reloads cut keep-alive connections. */
  public void assumeLosslessReloads() {
    assumeTrue(reloadsLosslessly(), "this nginx lacks keepalive_min_timeout");
  }

  /** Steady load that no reload can fail: on an older nginx, each request has a new connection. */
  public Load load(String path) {
    return reloadsLosslessly() ? new Load(url() + path) : Load.withoutKeepAlive(url() + path);
  }

  /**
   * A GET on a new connection. For a moment after a reload old workers accept too, so it waits that
   * out.
   */
  public Reply fresh(String path, String... headers) {
    awaitHandover();
    return Load.once(url() + path, headers);
  }

  public Set<String> servedBy(String path) {
    fresh(path);
    return IntStream.range(0, 12)
        .mapToObj(each -> Load.once(url() + path).expect(200).json().path("instance").asString())
        .collect(toSet());
  }

  /** They then relay each request, though no reload has come. */
  public void markWorkersAsRetired() {
    awaitHandover();
    ProcessHandle.of(Long.parseLong(master()))
        .orElseThrow()
        .children()
        .forEach(worker -> Project.write(work.resolve("retired/" + worker.pid()), ""));
  }

  /** Those that it has taken in. */
  public String peerAuthorities() {
    return Project.read(work.resolve("peer-ca.pem"));
  }

  /** Its process id. */
  public long anyWorker() {
    return ProcessHandle.of(Long.parseLong(master()))
        .flatMap(found -> found.children().findAny())
        .orElseThrow()
        .pid();
  }

  public boolean isRetired(long worker) {
    return Files.exists(work.resolve("retired/" + worker));
  }

  public long workers() {
    return ProcessHandle.of(Long.parseLong(master())).orElseThrow().children().count();
  }

  @Override
  public void close() {
    process.close();
  }

  private void awaitHandover() {
    eventually(
        () ->
            assertThat(Shell.run("pgrep", "-P", master(), "-f", "worker process *$").lines())
                .hasSize(workerCount));
  }

  private Child launch(Path checkout) {
    return new Child(
        "gateway",
        environment,
        // With the limit on open files that most systems give.
        List.of(
            "sh",
            "-c",
            "ulimit -S -n 1024 && exec sh \"$0\"",
            checkout.resolve("helm/rollcall/gateway/gateway.sh").toString()));
  }

  private boolean reloadsLosslessly() {
    return status().path("lingerMillis").asLong() > 0;
  }

  private String master() {
    return Project.read(work.resolve("nginx.pid")).strip();
  }

  public JsonNode status() {
    return Load.once(adminUrl() + "/status").json();
  }
}
