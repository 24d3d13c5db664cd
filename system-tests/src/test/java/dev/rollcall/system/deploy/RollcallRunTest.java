package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RollcallRunTest {
  private static final String SCRIPT = Project.ROOT.resolve("scripts/rollcall-run").toString();
  private static final String UNIT = "examples/systemd/rollcall-run@.service";

  private final Stack stack = Stack.shared();
  private final int port = Project.freePort();

  /**
   * The unit's KillMode signals the main process, and a terminal or a supervisor the whole group.
   */
  @ParameterizedTest
  @CsvSource({"by-unit, ''", "by-group, -"})
  void aPythonServerIsStoppedUnderTrafficAndNoRequestFailsOrIsRetried(
      String service, String group) {
    stack.gateway.assumeLosslessReloads();
    assertThat(Project.find("(?m)^KillMode=(.*)", UNIT)).containsExactly("mixed");
    String arguments =
        "--host 127.0.0.1 --port %1$d --health-path / -- %2$s %3$s %1$d"
            .formatted(
                port,
                Project.program("python3"),
                Project.ROOT.resolve("system-tests/src/test/resources/slow-server.py"));
    String command =
        Project.find("(?m)^ExecStart=\\S+(.*)", UNIT)
            .findFirst()
            .orElseThrow()
            .replace("%i", service)
            .replace("$ARGUMENTS", arguments);
    try (Backend other = new Backend("other");
        Child run =
            new Child(
                "rollcall-run",
                Map.of("ROLLCALL_URL", stack.api.url()),
                Splitter.on(' ').splitToList(Project.program("setsid") + " " + SCRIPT + command))) {
      stack.api.register(service, other);
      eventually(() -> assertThat(stack.gateway.servedBy("/" + service + "/")).hasSize(2));
      stack.api.settle();

      try (Load load = new Load(stack.gateway.url() + "/" + service + "/")) {
        load.assertNoFailure();
        Shell.run("sh", "-c", "kill -s TERM -- " + group + run.handle().pid());
        assertThat(run.awaitExit()).isZero();
        load.assertNoFailure();
      }

      assertThat(run.log()).contains("\"POST / ", service + " is drained");
      // nginx logs each try that fails, also if another instance then answers.
      assertThat(stack.gateway.process().log())
          .doesNotContain("upstream: \"http://127.0.0.1:" + port + "/");
      assertThat(stack.api.ids(service, "status=any")).containsExactly("other");
      assertThat(Project.isListening(port)).isFalse();
    }
  }

  @Test
  void itRegistersEveryFieldThroughTheRegistryThatAnswersAndAgainAfterADelete() {
    String note = "a \"b\" \\ $(c) *\t=d";
    String options =
        """
        --service Every-Field --id one --host=localhost --port 80 --zone east --version 1.10 --weight 7 \
        --status starting --ttl-seconds 4 --protocol grpc --scheme https --tls-name pay.test \
        --health-type grpc --health-port 81 --health-service pay --health-interval-seconds 30 --health-threshold 2 \
        --metadata tier=gold\r\
        """;
    List<String> command = new ArrayList<>(List.of(SCRIPT));
    command.addAll(Splitter.on(' ').splitToList(options));
    command.addAll(
        List.of(
            "--metadata",
            "note=" + note,
            "--url",
            "http://127.0.0.1:" + port + "/ , " + stack.api.url() + "/",
            "sleep",
            "600"));
    try (Child run = new Child("rollcall-run", Map.of(), command)) {
      eventually(() -> assertThat(run.log()).contains("is registered"));
      stack.api.delete(Api.path("every-field", "one")).expect(204);

      eventually(() -> stack.api.instance("every-field", "one"));
      JsonNode found = stack.api.instance("every-field", "one");
      Project.yaml(
              """
              {host: localhost, port: 80, zone: east, version: "1.10", weight: 7, status: STARTING, ttlSeconds: 4,
               protocol: grpc, scheme: https, tlsName: pay.test}\
              """)
          .forEachEntry((name, value) -> assertThat(found.path(name)).as(name).isEqualTo(value));
      assertThat(found.path("healthCheck").toString()).contains("grpc", "81", "pay", "30", "2");
      assertThat(found.path("metadata").valueStream().map(JsonNode::asString))
          .containsOnly("gold", note);
      eventually(
          () ->
              assertThat(stack.api.instance("every-field", "one").path("lastHeartbeat"))
                  .isNotEqualTo(found.path("lastHeartbeat")));
    }
  }

  @Test
  void aServerThatEndsByItselfIsDeregisteredAndGivesItsExitCode() {
    Path sign = Project.folder("sign").resolve("end");
    try (Child run =
        new Child(
            "rollcall-run",
            variablesFor("ending"),
            List.of(
                SCRIPT,
                "sh",
                "-c",
                "until [ -e $0 ]; do sleep 0.1; done; exit 7",
                sign.toString()))) {
      eventually(
          () -> assertThat(stack.api.ids("ending", "status=any")).containsExactly("127.0.0.1:80"));

      Project.write(sign, "");

      assertThat(run.awaitExit()).isEqualTo(7);
      assertThat(run.log()).contains("has ended by itself");
      assertThat(stack.api.ids("ending", "status=any")).isEmpty();
    }
  }

  @Test
  void aServerEndsItsOwnHelpersAndIsDrainedThoughNobodyReadsTheLog() {
    Path folder = Project.folder("helper");
    Project.write(
        folder.resolve("server.sh"),
        """
        sleep 600 &
        trap 'sleep 0.2; ps -o stat= -p $! >helper; exit' TERM
        echo $PPID >wrapper
        wait
        """);
    try (Child run =
        new Child(
            "rollcall-run",
            variablesFor("unread"),
            List.of(
                "sh", "-c", "cd $1 && $0 sh server.sh 2>&1 | true", SCRIPT, folder.toString()))) {
      eventually(() -> assertThat(stack.api.ids("unread", "status=any")).hasSize(1));

      ProcessHandle.of(Long.parseLong(Project.read(folder.resolve("wrapper")).strip()))
          .orElseThrow()
          .destroy();

      run.awaitExit();
      assertThat(stack.api.story("service=unread")).endsWith("deregistered");
      assertThat(Project.read(folder.resolve("helper")))
          .as("its state at the server's SIGTERM")
          .startsWith("S");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --zoen east true       | --zoen is not an option
          --zone --weight 1 true | --zone needs a value
          --metadata gold true   | --metadata takes KEY=VALUE
          --ttl-seconds 5s true  | --ttl-seconds must be a whole number of seconds
          --id a/b true          | cannot hold a space or any of
          --host= true           | --host is required
          --zone east            | the server's command is missing
          no-such-server         | cannot find no-such-server
          """)
  void aWrongCallStartsNothingAndSaysWhy(String arguments, String message) {
    Shell.Result result =
        Shell.attempt(
            Map.of("ROLLCALL_URL", stack.api.url()),
            Splitter.on(' ')
                .splitToList(SCRIPT + " --service wrong --host 127.0.0.1 --port 80 " + arguments));

    assertThat(result.output()).contains(message);
    assertThat(Project.find("RestartPreventExitStatus=(.*)", UNIT))
        .containsExactly("" + result.exitCode());
  }

  @Test
  void systemdFindsNoFaultInTheUnit() {
    Path unit =
        Project.write(
            Project.folder("unit").resolve("rollcall-run@.service"),
            Project.read(Project.ROOT.resolve(UNIT))
                .replace("/usr/local/bin/rollcall-run", SCRIPT));

    assertThat(
            Shell.run(
                Project.program("systemd-analyze"), "verify", unit.toString().replace("@", "@pay")))
        .isEmpty();
  }

  private Map<String, String> variablesFor(String service) {
    return Map.of(
        "ROLLCALL_URL", stack.api.url(), "SERVICE", service, "HOST", "127.0.0.1", "PORT", "80");
  }
}
