package dev.rollcall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command line does with no registry. */
class CommandsTest {
  private final StringWriter printed = new StringWriter();
  private final Terminal terminal =
      new Terminal(new PrintWriter(printed), new PrintWriter(printed), false);

  @TempDir Path folder;

  @Test
  void checkPassesTheExample() {
    assertThat(run("check", "../examples/routes")).isEqualTo(Exit.DONE);
    assertThat(printed.toString()).contains("Valid: ");
  }

  @Test
  void checkNamesEachFaultWithItsFileAndLine() throws IOException {
    Path split = route("split.yaml", "a", "  paths: [/a]\r\n  split: [{version: v1, percent: 90}]");
    route("first.yaml", "b", "  paths: [/same]");
    route("second.yml", "c", "  paths: [/same/**]");
    route("twin.yaml", "b", "  paths: [/other]");

    assertThat(run("check", folder.toString(), "missing.yaml")).isEqualTo(Exit.FAILED);
    assertThat(printed.toString())
        .contains(
            split + " line 7: split must add up to 100 percent, not 90",
            "the route c would be left out",
            "both declare the ServiceRoute b",
            "missing.yaml: there is no such file")
        .doesNotContain("Valid");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id: a, host: '127.0.0.1:9000' | host must be an IP address or a host name and nothing else
          id: a, host: 'http://db'      | host must be an IP address or a host name and nothing else
          id: a, host: 0.0.0.0          | host is 0.0.0.0, which is an unspecified address
          id: .., host: db              | id must not be ..
          """)
  void checkRefusesAnInstanceThatNoControllerWouldAdmit(String fields, String why)
      throws IOException {
    Files.writeString(
        folder.resolve("db.yaml"),
        "{apiVersion: rollcall.dev/v1alpha1, kind: StaticService, metadata: {name: db}, spec:"
            + " {instances: [{port: 1, "
            + fields
            + "}]}}");

    assertThat(run("check", folder.toString())).isEqualTo(Exit.FAILED);
    assertThat(printed.toString()).contains("of the StaticService db is refused: " + why);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "drain pay",
        "ls -o xml",
        "maintenance start m",
        "maintenance start m --zone a --wait soon"
      })
  void wrongUsageHasAStatusOfItsOwn(String line) {
    assertThat(run(line.isEmpty() ? new String[0] : line.split(" "))).isEqualTo(Exit.USAGE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ls", "why", "events", "drain", "restore", "maintenance", "check"})
  void eachCommandHasAnExampleAndCompletion(String command) {
    assertThat(run(command, "--help")).isEqualTo(Exit.DONE);
    assertThat(printed.toString()).contains("Example", "  rollcall " + command);

    assertThat(run("completion")).isEqualTo(Exit.DONE);
    assertThat(printed.toString()).contains("_picocli_rollcall_" + command + "()");
  }

  @Test
  void usersTextCannotSteerTheTerminal() {
    String text = "a\033[2J\r\n\u009b" + (char) 0x202e + "ö";
    terminal.line(text);
    terminal.note(text);
    terminal.table(List.of(List.of(text, text)));
    terminal.json(new JsonObject(Map.of("reason", text)));

    assertThat(printed.toString())
        .contains("a\\u001b[2J\\u000d\\u000a\\u009b\\u202eö")
        .doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f\\u202e]");
  }

  private Path route(String file, String name, String spec) throws IOException {
    return Files.writeString(
        folder.resolve(file),
        "apiVersion: rollcall.dev/v1alpha1\nkind: ServiceRoute\nmetadata: {name: "
            + name
            + "}\nspec:\n  service: pay\n"
            + spec);
  }

  private int run(String... args) {
    return Main.run(new Session(Map.of(), terminal, Clock.systemUTC()), args);
  }
}
