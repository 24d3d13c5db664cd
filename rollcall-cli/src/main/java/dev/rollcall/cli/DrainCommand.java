package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Overrides one instance's status, and waits for the gateways. */
@Command(
    name = "drain",
    description = {
      "Take one instance out of traffic, and wait until that is confirmed.",
      "It stays out until it is restored or its lease ends. To keep it out across a restart, use"
          + " maintenance."
    },
    footer = {
      "",
      "Example:",
      "  rollcall drain pay pay-1 && systemctl stop pay",
      "",
      "Exit status: 0 confirmed, 3 stored but not confirmed, 1 refused or failed."
    })
final class DrainCommand implements Callable<Integer> {
  private final Session session;

  @Mixin final Wait wait;

  @Parameters(index = "0", paramLabel = "SERVICE", description = "Its service.")
  String service = "";

  @Parameters(index = "1", paramLabel = "ID", description = "Its id, as ls shows it.")
  String id = "";

  DrainCommand(Session session) {
    this.session = session;
    this.wait = new Wait(session);
  }

  @Override
  public Integer call() throws InterruptedException {
    List<JsonObject> instances = Instances.including(session.registry(), service, id);
    JsonObject traffic =
        session.optional(() -> session.registry().get(RegistryApi.service(service) + "/traffic"));
    if (Instances.isLast(id, instances, Answers.objects(traffic, "routes"))) {
      session
          .terminal()
          .note(
              "Warning: this is the last routable instance of "
                  + service
                  + ", or the last that a route leads to. To undo it: rollcall restore "
                  + service
                  + " "
                  + id);
    }
    return wait.forChange(
        "PUT",
        RegistryApi.instance(service, id) + "/override?",
        new JsonObject(Map.of("status", "OUT_OF_SERVICE")),
        true,
        () -> service + "/" + id + " is drained: no gateway sends it a new request.");
  }
}
