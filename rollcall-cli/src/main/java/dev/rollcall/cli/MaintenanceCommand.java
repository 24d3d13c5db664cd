package dev.rollcall.cli;

import static java.util.stream.Collectors.joining;

import com.grack.nanojson.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Lists the maintenance entries. */
@Command(
    name = "maintenance",
    description = {
      "List maintenance, or start or lift it.",
      "It keeps a host, zone, service, version or the whole site out of traffic until it is lifted,"
          + " also across restarts."
    },
    footer = {
      "",
      "Examples:",
      "  rollcall maintenance",
      "  rollcall maintenance start patch-7 --host 10.0.1.7 --reason 'new kernel'",
      "  rollcall maintenance lift patch-7"
    })
final class MaintenanceCommand implements Runnable {
  static final String PATH = "/v1/maintenance";
  static final List<String> SELECTOR = List.of("host", "zone", "service", "version");

  private final Session session;

  MaintenanceCommand(Session session) {
    this.session = session;
  }

  static Optional<JsonObject> find(RegistryApi registry, String name) {
    return Answers.objects(registry.get(PATH), "entries").stream()
        .filter(entry -> entry.getString("name").equalsIgnoreCase(name.strip()))
        .findFirst();
  }

  static String covers(JsonObject entry) {
    return entry.getBoolean("site")
        ? "the whole site"
        : SELECTOR.stream()
            .filter(entry::isString)
            .map(part -> part + " " + entry.getString(part))
            .collect(joining(", "));
  }

  @Override
  @Command(
      name = "ls",
      aliases = "list",
      description = "List the entries, as maintenance alone does.")
  public void run() {
    JsonObject answer = session.registry().get(PATH);
    Times times = session.times();
    Stream<List<String>> rows =
        Answers.objects(answer, "entries").stream()
            .map(
                each ->
                    List.of(
                        each.getString("name"),
                        covers(each),
                        Answers.cell(each, "instances"),
                        times.of(each.getString("since")),
                        Answers.cell(each, "actor"),
                        each.getString("reason", "")));
    session.show(
        answer,
        () ->
            session
                .terminal()
                .table(
                    List.of("NAME", "COVERS", "INSTANCES", "SINCE", "BY", "REASON"),
                    rows,
                    "Nothing is in maintenance."));
    session.warnOfGateways();
  }
}
