package dev.rollcall.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Removes a maintenance entry, and waits for the gateways. */
@Command(
    name = "lift",
    aliases = {"end", "rm"},
    description = "End maintenance, and wait until that is confirmed.",
    footer = {"", "Example:", "  rollcall maintenance lift patch-east"})
final class LiftCommand implements Callable<Integer> {
  private final Session session;

  @Mixin final Wait wait;

  @Parameters(paramLabel = "NAME", description = "The entry's name.")
  String name = "";

  LiftCommand(Session session) {
    this.session = session;
    this.wait = new Wait(session);
  }

  /** An unknown name is no failure, so that the command can be repeated to go on waiting. */
  @Override
  public Integer call() throws InterruptedException {
    String result =
        MaintenanceCommand.find(session.registry(), name)
            .map(
                entry ->
                    name
                        + " is lifted from "
                        + MaintenanceCommand.covers(entry)
                        + ", and every gateway has the change.")
            .orElse(
                "There is NO ENTRY named "
                    + name
                    + ". For those in force, see: rollcall maintenance");
    return wait.forChange(
        "DELETE",
        MaintenanceCommand.PATH + "/" + RegistryApi.encode(name) + "?",
        null,
        false,
        () -> result);
  }
}
