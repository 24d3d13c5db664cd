package dev.rollcall.cli;

import static java.util.stream.Collectors.joining;

import com.grack.nanojson.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Gathers all that the registry knows about one instance. */
@Command(
    name = "why",
    description = "Say why an instance does or does not get traffic, or when and why it left.",
    footer = {"", "Example:", "  rollcall why pay pay-1"})
final class WhyCommand implements Runnable {
  private static final int EVENTS = 20;

  private final Session session;

  @Parameters(index = "0", paramLabel = "SERVICE", description = "Its service.")
  String service = "";

  @Parameters(index = "1", paramLabel = "ID", description = "Its id, as ls or events shows it.")
  String id = "";

  WhyCommand(Session session) {
    this.session = session;
  }

  @Override
  public void run() {
    RegistryApi registry = session.registry();
    JsonObject list = registry.get(RegistryApi.service(service) + "/instances?status=any");
    JsonObject instance =
        Answers.objects(list, "instances").stream()
            .filter(each -> each.getString("id").equals(id.strip()))
            .findFirst()
            .orElse(null);
    JsonObject facts = new JsonObject();
    facts.put("service", list.get("service"));
    facts.put("id", id.strip());
    facts.put("stale", list.get("stale"));
    facts.put("instance", instance);
    facts.put(
        "events",
        session
            .optional(() -> EventsCommand.fetch(registry, service, id, EVENTS))
            .getArray("events"));
    facts.put(
        "peers",
        list.getBoolean("stale")
            ? null
            : session.optional(() -> registry.get(PeersCommand.PATH)).getArray("peers"));
    facts.put(
        "traffic",
        list.getBoolean("stale")
            ? new JsonObject()
            : session.optional(() -> registry.get(RegistryApi.service(service) + "/traffic")));
    if (instance != null) {
      facts.put("gateways", registry.get(Gateways.PATH));
    } else if (Answers.objects(facts, "events").isEmpty()) {
      throw new Failure(
          "%s/%s is not registered, and the history has nothing on it. %sSee: rollcall ls %s"
              .formatted(
                  service,
                  id,
                  PeersCommand.explain(facts, list.getString("service")).stream()
                      .map(text -> text + " ")
                      .collect(joining()),
                  service));
    }
    session.show(facts, () -> print(new Explanation(facts, session.times())));
  }

  private void print(Explanation explanation) {
    Terminal terminal = session.terminal();
    terminal.line(explanation.verdict());
    terminal.line("");
    terminal.table(explanation.rows());
  }
}
