package dev.rollcall.system.scripts;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.timed;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Scale;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class RunScriptTest {
  private final int apiPort = Project.freePort();
  private final int gatewayPort = Project.freePort();
  private final Path state = Project.folder("state");
  private final Api api = new Api("http://127.0.0.1:" + apiPort);

  @Test
  void servesTheDemoAndTheTourStopsEverythingAndKeepsItsData() throws IOException {
    try (Child run = run()) {
      eventually(() -> assertThat(run.log()).contains("\nRollcall is ready"));
      eventually(
          () ->
              assertThat(Stream.generate(this::demoInstance).limit(4).collect(joining(" ")))
                  .isIn(
                      "policy-1 policy-2 policy-1 policy-2",
                      "policy-2 policy-1 policy-2 policy-1"));
      assertThat(run.log()).contains("DNS         127.0.0.1:8600");
      deployUnderTheCanaryDemo();
      takeTheTour();
      api.register("durable", "a", 80);
      List<ProcessHandle> children = run.handle().descendants().toList();

      run.stop();
      eventually(() -> assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive));
    }
    try (DatagramSocket taken = new DatagramSocket(8600, InetAddress.getLoopbackAddress());
        Child again = run("--no-demo")) {
      eventually(() -> assertThat(again.log()).contains("\nRollcall is ready"));
      assertThat(again.log())
          .contains("DNS         off")
          .doesNotContain("127.0.0.1:" + taken.getLocalPort());
      assertThat(api.ids("durable")).containsExactly("a");
      assertThat(api.ids("policy-service")).isEmpty();

      ProcessHandle.of(Long.parseLong(Project.read(state.resolve("nginx-controller.pid")).strip()))
          .orElseThrow()
          .destroyForcibly();
      eventually(() -> assertThat(again.log()).contains("nginx-controller has ended"));
      again.stop();
    }
  }

  @Test
  void runsThePoolsOfTheExampleWithAPortForPeersAndConfirmsDrainsInBoth() {
    int port = Project.freePort();
    Project.write(
        state.resolve("routes/pools.yaml"),
        Project.read(Project.ROOT.resolve("examples/pools/routes.yaml")));
    int peerPort = Project.freePort();
    Map<String, String> settings =
        Map.of(
            "ROLLCALL_RUN_POOLS", " Public: " + port + ",\r",
            "ROLLCALL_PEER_PORT", "" + peerPort,
            "ROLLCALL_PEER_TLS_DIR",
                Certificates.forSites(Project.folder("sites"), "own=127.0.0.1") + "/own",
            "ROLLCALL_EXPORTS", "policy-service",
            "ROLLCALL_PEERS_SELF_URL", "https://127.0.0.1:" + peerPort);
    try (Backend backend = new Backend("a");
        Child run = run(settings, "--no-demo")) {
      eventually(() -> assertThat(run.log()).contains(port + "/ (public)", "\nRollcall is ready"));
      eventually(
          () -> assertThat(api.get("/v1/peers").body()).contains("leads to this site itself"));
      String outside = "http://127.0.0.1:" + port;
      List<Duration> waits = new ArrayList<>();
      for (int round = 0; round < Scale.of(3, 40); round++) {
        api.register("policy-service", backend);
        api.delete("/v1/maintenance/none?wait=50s").expect(200);
        Load.once(outside + "/policies").expect(200);
        Load.once(outside + "/policy-service/").expect(404);
        waits.add(
            timed(() -> api.delete(Api.path("policy-service", "a") + "?wait=50s").expect(200)));
        Load.once(outside + "/policies").expect(503);
      }
      figure("a drain under scripts/run", waits);
      List<ProcessHandle> children = run.handle().descendants().toList();
      run.stop();
      eventually(() -> assertThat(children).noneMatch(ProcessHandle::isAlive));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"public", "default:8080", "public:x", "a:28081,a:28082"})
  void namesAMistakeInThePools(String pools) {
    try (Child run = run(Map.of("ROLLCALL_RUN_POOLS", pools))) {
      assertThat(run.awaitExit()).isNotZero();
      assertThat(run.log()).contains("ROLLCALL_RUN_POOLS");
    }
  }

  @Test
  void namesATakenPort() throws IOException {
    try (ServerSocket taken = new ServerSocket(gatewayPort, 1, InetAddress.getLoopbackAddress());
        Child run = run()) {
      assertThat(run.awaitExit()).isNotZero();
      assertThat(run.log())
          .contains("port " + taken.getLocalPort() + " is taken", "ROLLCALL_GATEWAY_PORT");
    }
  }

  @Test
  void getsReadyWithTokensAndTheDemoSendsOne() {
    Path tokens =
        Project.write(
            Project.folder("tokens").resolve("tokens"),
            String.join(
                "\r\n",
                "# admin=none",
                "read=reader-0123456789",
                "Write.pay, Policy-Service = writer-0123456789"));
    try (Child run = run(Map.of("ROLLCALL_SECURITY_TOKENS", tokens.toString()))) {
      eventually(() -> assertThat(run.log()).contains("\nRollcall is ready"));

      api.get("/v1/services").expect(401);
      assertThat(demoInstance()).startsWith("policy-");
      run.stop();
    }
  }

  private void deployUnderTheCanaryDemo() {
    try (Child demo =
        new Child(
            "demo",
            environment(Map.of()),
            List.of(Project.ROOT.resolve("scripts/demo-canary").toString()))) {
      for (String verdict :
          List.of(
              "v2 failed its trial: \\d+ of", "v3 failed its trial: its slowest", "v4 passed")) {
        eventually(() -> assertThat(demo.log()).containsPattern(verdict));
      }
      assertThat(demo.awaitExit()).isZero();
      System.out.println(
          "FIGURE the canary demo: " + Iterables.getLast(demo.log().lines().toList()));
    }
    assertThat(Project.read(state.resolve("shop-callers.log")).lines())
        .as("only v2 fails a request")
        .containsOnly("200", "500");
    assertThat(api.ids("shop")).isEmpty();
  }

  /** Runs the manual's commands, and expects the lines that it shows below them. */
  private void takeTheTour() {
    Project.program("python3");
    String port = "" + Project.freePort();
    String commands =
        Project.find("(?s)```sh\n(.*?)```", "docs/tour.md")
            .collect(joining())
            .replace("9001", port)
            .replace("localhost:8000", "127.0.0.1:" + gatewayPort)
            .replace("http://localhost:8761", api.url())
            .replace(".run/", state + "/");
    try (Child tour =
        new Child(
            "tour",
            environment(Map.of("ROLLCALL_URL", api.url())),
            List.of("bash", "-ec", "cd \"$0\"\n" + commands, Project.ROOT.toString()))) {
      assertThat(tour.awaitExit()).as(tour.log()).isZero();
      assertThat(tour.log())
          .containsSubsequence(
              Project.find("(?s)```text\n(.*?)```", "docs/tour.md")
                  .flatMap(String::lines)
                  .map(line -> line.replace("9001", port))
                  .toList());
    }
    assertThat(api.events("service=files", "expired")).isEmpty();
  }

  private String demoInstance() {
    return Load.once("http://127.0.0.1:" + gatewayPort + "/policy-service/")
        .json()
        .path("instance")
        .asString();
  }

  private Child run(String... options) {
    return run(Map.of(), options);
  }

  private Child run(Map<String, String> settings, String... options) {
    List<String> command =
        new ArrayList<>(List.of(Project.ROOT.resolve("scripts/run").toString(), "--no-build"));
    command.addAll(List.of(options));
    return new Child("run", environment(settings), command);
  }

  private Map<String, String> environment(Map<String, String> settings) {
    Map<String, String> environment = new HashMap<>(settings);
    environment.put("JAVA_TOOL_OPTIONS", String.join(" ", Child.QUICK_JVM));
    environment.put("ROLLCALL_API_PORT", "" + apiPort);
    environment.put("ROLLCALL_GATEWAY_PORT", "" + gatewayPort);
    environment.put("ROLLCALL_STATE_DIR", state.toString());
    return environment;
  }
}
