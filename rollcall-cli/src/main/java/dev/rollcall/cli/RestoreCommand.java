package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Removes one instance's override, and waits for the gateways. */
@Command(
    name = "restore",
    description = "Undo a drain, and wait until that is confirmed.",
    footer = {"", "Example:", "  rollcall restore pay pay-1"})
final class RestoreCommand implements Callable<Integer> {
  private final Session session;

  @Mixin final Wait wait;

  @Parameters(index = "0", paramLabel = "SERVICE", description = "Its service.")
  String service = "";

  @Parameters(index = "1", paramLabel = "ID", description = "Its id, as ls shows it.")
  String id = "";

  RestoreCommand(Session session) {
    this.session = session;
    this.wait = new Wait(session);
  }

  @Override
  public Integer call() throws InterruptedException {
    Instances.including(session.registry(), service, id);
    return wait.forChange(
        "DELETE", RegistryApi.instance(service, id) + "/override?", null, false, this::result);
  }

  private String result() {
    JsonObject instance = session.registry().get(RegistryApi.instance(service, id));
    return service
        + "/"
        + id
        + (instance.getBoolean("routable")
            ? " is back in traffic."
            : " has no override now, but is still " + Answers.state(instance));
  }
}
