package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Lists services, or one service's instances. */
@Command(
    name = "ls",
    description = "List the services, or the instances of one.",
    footer = {"", "Examples:", "  rollcall ls", "  rollcall ls pay -o json"})
final class ListCommand implements Runnable {
  private final Session session;

  @Parameters(paramLabel = "SERVICE", arity = "0..1", description = "Whose instances to list.")
  String service = "";

  ListCommand(Session session) {
    this.session = session;
  }

  @Override
  public void run() {
    JsonObject answer;
    if (service.isBlank()) {
      answer = session.registry().get("/v1/services");
      session.show(answer, () -> services(answer));
    } else {
      answer = session.registry().get(RegistryApi.service(service) + "/instances?status=any");
      session.show(answer, () -> instances(answer));
    }
    if (!answer.getBoolean("stale")) {
      tellOfPeers(answer.getString("service", ""));
    }
    session.warnOfGateways();
  }

  /** Takes a service's name, or none for all. */
  private void tellOfPeers(String only) {
    JsonObject answer = session.optional(() -> session.registry().get(PeersCommand.PATH));
    for (JsonObject peer : Answers.objects(answer, "peers")) {
      List<String> served =
          Answers.texts(peer, "serving").stream()
              .filter(name -> only.isEmpty() || name.equals(only))
              .toList();
      if (!served.isEmpty()) {
        session
            .terminal()
            .note(
                "The peer "
                    + peer.getString("name")
                    + " serves "
                    + String.join(", ", served)
                    + " now.");
      }
    }
  }

  private void services(JsonObject answer) {
    session
        .terminal()
        .table(
            List.of("SERVICE", "INSTANCES", "ROUTABLE", "OUT"),
            Answers.objects(answer, "services").stream()
                .map(
                    each -> {
                      int out = each.getInt("total") - each.getInt("routable");
                      return List.of(
                          each.getString("name"),
                          Answers.cell(each, "total"),
                          Answers.cell(each, "routable"),
                          out == 0 ? "-" : String.valueOf(out));
                    }),
            "Nothing is registered.");
  }

  private void instances(JsonObject answer) {
    session
        .terminal()
        .table(
            List.of("ID", "ADDRESS", "ZONE", "VERSION", "STATE"),
            Answers.objects(answer, "instances").stream()
                .map(
                    each ->
                        List.of(
                            each.getString("id"),
                            Answers.address(each),
                            Answers.cell(each, "zone"),
                            Answers.cell(each, "version"),
                            Answers.state(each))),
            service
                + " has no instances. For those that have left, see: rollcall events "
                + service);
  }
}
