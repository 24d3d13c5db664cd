package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.List;
import picocli.CommandLine.Command;

/** Lists the other sites. */
@Command(
    name = "peers",
    description = "List the other sites, what each can serve, and what it serves now.",
    footer = {"", "Example:", "  rollcall peers"})
final class PeersCommand implements Runnable {
  static final String PATH = "/v1/peers";

  private final Session session;

  PeersCommand(Session session) {
    this.session = session;
  }

  /** A sentence for each peer that has a service. */
  static List<String> explain(JsonObject answer, String service) {
    return Answers.objects(answer, "peers").stream()
        .filter(peer -> Answers.texts(peer, "services").contains(service))
        .map(
            peer ->
                "The peer "
                    + peer.getString("name")
                    + (!peer.getBoolean("reachable")
                        ? " is not known to be reachable. " + peer.getString("problem", "")
                        : Answers.texts(peer, "serving").contains(service)
                            ? " serves " + service + " now, since no instance is routable here."
                            : " stands by."))
        .toList();
  }

  @Override
  public void run() {
    JsonObject answer = session.registry().get(PATH);
    Terminal terminal = session.terminal();
    List<JsonObject> peers = Answers.objects(answer, "peers");
    session.show(
        answer,
        () ->
            terminal.table(
                List.of("NAME", "URL", "REACHABLE", "AGE", "SERVING", "SERVICES"),
                peers.stream().map(PeersCommand::row),
                "This site has no peer."));
    peers.stream()
        .filter(peer -> peer.isString("problem"))
        .forEach(
            peer ->
                terminal.note(
                    "Warning: the peer "
                        + peer.getString("name")
                        + ": "
                        + peer.getString("problem")));
    Answers.texts(answer, "problems").forEach(problem -> terminal.note("Warning: " + problem));
  }

  private static List<String> row(JsonObject peer) {
    return List.of(
        peer.getString("name"),
        peer.getString("url"),
        peer.getBoolean("reachable") ? "yes" : "no",
        peer.isNumber("ageSeconds") ? peer.getInt("ageSeconds") + "s" : "-",
        names(peer, "serving"),
        names(peer, "services"));
  }

  private static String names(JsonObject peer, String field) {
    return Answers.texts(peer, field).stream()
        .reduce((one, other) -> one + "," + other)
        .orElse("-");
  }
}
