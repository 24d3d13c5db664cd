package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What every command works with, and the options that they share. */
final class Session {
  enum Format {
    TABLE,
    JSON
  }

  private final Map<String, String> environment;
  private final Terminal terminal;
  private final Clock clock;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "table or json.")
  Format format = Format.TABLE;

  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "The registry, in place of ROLLCALL_URL or http://localhost:8761.")
  String url = "";

  Session(Map<String, String> environment, Terminal terminal, Clock clock) {
    this.environment = environment;
    this.terminal = terminal;
    this.clock = clock;
  }

  Terminal terminal() {
    return terminal;
  }

  Times times() {
    return new Times(clock.instant());
  }

  RegistryApi registry() {
    return new RegistryApi(
        url.isBlank() ? variable("ROLLCALL_URL").orElse("http://localhost:8761") : url, token());
  }

  /** Prints an answer as JSON, or else has it printed for people. */
  void show(JsonObject answer, Runnable forPeople) {
    if (answer.getBoolean("stale")) {
      terminal.note(
          "Warning: etcd is out of reach or was just replaced, so this may be out of date.");
    }
    if (format == Format.JSON) {
      terminal.json(answer);
    } else {
      forPeople.run();
    }
  }

  /** For a list, which shows the catalog and not what the gateways do. */
  void warnOfGateways() {
    JsonObject report = registry().get(Gateways.PATH);
    if (report.isString("problem")) {
      terminal.note(
          "Warning: " + report.getString("problem") + ". Gateways may route by an old list.");
      return;
    }
    for (JsonObject gateway : Answers.objects(report, "gateways")) {
      if (!gateway.getBoolean("current")) {
        terminal.note(
            "Warning: the gateway "
                + new Gateways(report).title(gateway)
                + (gateway.getBoolean("reachable") ? " is behind" : " is unreachable")
                + ", and may route by an old list.");
      }
    }
  }

  /** For a part of an answer that needs etcd, and that a command can go on without. */
  JsonObject optional(Supplier<JsonObject> request) {
    try {
      return request.get();
    } catch (Failure failure) {
      terminal.note("Warning: part of the answer is missing. " + failure.getMessage());
      return new JsonObject();
    }
  }

  private Optional<String> token() {
    return variable("ROLLCALL_TOKEN").or(() -> variable("ROLLCALL_TOKEN_FILE").map(Session::read));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file)).strip();
    } catch (IOException e) {
      throw new Failure("Cannot read ROLLCALL_TOKEN_FILE: " + e);
    }
  }
}
