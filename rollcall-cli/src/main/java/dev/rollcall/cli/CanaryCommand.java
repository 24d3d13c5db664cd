package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.catalog.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows a service's canary. */
@Command(
    name = "canary",
    description = "Show the trial of a service's new version, or wait for it or overrule it.",
    footer = {
      "",
      "Examples:",
      "  rollcall canary pay",
      "  rollcall canary wait pay 2.4.1",
      "  rollcall canary abort pay"
    })
final class CanaryCommand implements Runnable {
  private final Session session;

  @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "A service with a canary.")
  String service = "";

  CanaryCommand(Session session) {
    this.session = session;
  }

  static String path(String service) {
    return RegistryApi.service(service) + "/canary";
  }

  @Override
  public void run() {
    if (service.isBlank()) {
      throw new InvalidInputException("canary", "needs a service, as in: rollcall canary pay");
    }
    JsonObject canary = session.registry().get(path(service));
    session.show(canary, () -> print(canary));
    session.warnOfGateways();
  }

  private void print(JsonObject canary) {
    Terminal terminal = session.terminal();
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "State",
            canary.getString("state") + " since " + session.times().of(canary.getString("since"))));
    rows.add(List.of("Stable", Answers.cell(canary, "stable")));
    JsonObject trial = canary.getObject("trial");
    if (canary.isString("candidate")) {
      rows.add(
          List.of(
              "Candidate",
              Answers.cell(canary, "candidate")
                  + ", with "
                  + canary.get("percent")
                  + "% of the requests"));
      if (trial != null) {
        rows.add(List.of("Its step", figures(trial.getObject("candidate"))));
        rows.add(List.of("Compared with", figures(trial.getObject("stable"))));
      }
    }
    if (!Answers.texts(canary, "waiting").isEmpty()) {
      rows.add(List.of("Waiting", String.join(", ", Answers.texts(canary, "waiting"))));
    }
    rows.add(List.of("Reason", canary.getString("reason")));
    terminal.table(rows);
  }

  private static String figures(JsonObject side) {
    return Answers.counted(side.getLong("requests"), "request")
        + ", "
        + Answers.counted(side.getLong("errors"), "error")
        + (side.isNumber("p95Millis") ? ", 95% within " + side.getLong("p95Millis") + " ms" : "");
  }
}
