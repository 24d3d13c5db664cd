package dev.rollcall.cli;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Overrules a canary, and waits for the gateways. Its name is the verb. */
@Command(
    footer = {"", "Exit status: 0 confirmed, 3 stored but not confirmed, 1 refused or failed."})
final class RulingCommand implements Callable<Integer> {
  private final Session session;
  private final String verb;
  @Mixin final Wait wait;

  @Parameters(index = "0", paramLabel = "SERVICE", description = "A service with a canary.")
  String service = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "VERSION",
      description = "For pods, the template's hash. The default is the candidate.")
  @Nullable String version;

  private RulingCommand(Session session, String verb) {
    this.session = session;
    this.verb = verb;
    this.wait = new Wait(session);
  }

  static CommandLine of(Session session, String verb, String description) {
    CommandLine command = new CommandLine(new RulingCommand(session, verb)).setCommandName(verb);
    command
        .getCommandSpec()
        .usageMessage()
        .description(description)
        .footerHeading("%nExample:%n  rollcall canary " + verb + " pay%n");
    return command;
  }

  @Override
  public Integer call() throws InterruptedException {
    String path = CanaryCommand.path(service);
    return wait.forChange(
        "PUT",
        path
            + "/"
            + verb
            + "?"
            + (version == null ? "" : "version=" + RegistryApi.encode(version) + "&"),
        null,
        false,
        () -> session.registry().get(path).getString("reason") + " Every gateway has the change.");
  }
}
