package dev.rollcall.cli;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists the history. */
@Command(
    name = "events",
    description = "Show what happened, newest first.",
    footer = {"", "Examples:", "  rollcall events", "  rollcall events pay pay-1 --limit 100"})
final class EventsCommand implements Runnable {
  private final Session session;

  @Parameters(
      index = "0",
      paramLabel = "SERVICE",
      arity = "0..1",
      description = "Only this service's.")
  String service = "";

  @Parameters(index = "1", paramLabel = "ID", arity = "0..1", description = "Only this instance's.")
  String id = "";

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "COUNT",
      description = "How many. The default is 30.")
  int limit = 30;

  EventsCommand(Session session) {
    this.session = session;
  }

  @Option(names = "--service", paramLabel = "SERVICE", hidden = true)
  void service(String name) {
    service = name;
  }

  @Option(names = "--id", paramLabel = "ID", description = "Only those of this id, in any service.")
  void id(String name) {
    id = name;
  }

  /** Follows the cursor until it has as many as are wanted. */
  static JsonObject fetch(RegistryApi registry, String service, String id, int limit) {
    String path =
        "/v1/events?service=" + RegistryApi.encode(service) + "&id=" + RegistryApi.encode(id);
    JsonArray events = new JsonArray();
    JsonObject page = new JsonObject();
    do {
      page =
          registry.get(
              path
                  + "&limit="
                  + (limit - events.size())
                  + "&cursor="
                  + RegistryApi.encode(page.getString("cursor", "")));
      events.addAll(page.getArray("events"));
    } while (page.has("cursor") && events.size() < limit);
    page.put("events", events);
    return page;
  }

  @Override
  public void run() {
    JsonObject answer = fetch(session.registry(), service, id, limit);
    session.show(answer, () -> print(answer));
  }

  private void print(JsonObject answer) {
    Times times = session.times();
    session
        .terminal()
        .table(
            List.of("TIME", "KIND", "SERVICE", "ID", "BY", "DETAIL"),
            Answers.objects(answer, "events").stream()
                .map(
                    each ->
                        List.of(
                            times.of(each.getString("time")),
                            each.getString("kind"),
                            Answers.cell(each, "service"),
                            each.getString("id"),
                            Answers.cell(each, "actor"),
                            each.getString("detail", ""))),
            "The history has no such events."
                + (id.isEmpty() ? " To find an instance by its id alone, use --id." : ""));
    if (answer.has("cursor")) {
      session.terminal().note("There are older events; raise --limit to see them.");
    }
  }
}
