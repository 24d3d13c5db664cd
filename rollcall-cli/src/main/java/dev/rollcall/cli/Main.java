package dev.rollcall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.core.catalog.InvalidInputException;
import java.io.PrintWriter;
import java.time.Clock;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Puts the commands together. */
@Command(
    name = "rollcall",
    description = "Shows what a Rollcall registry knows, and takes instances out of traffic.",
    footer = {
      "",
      "Examples:",
      "  rollcall ls pay",
      "  rollcall why pay pay-1",
      "  rollcall maintenance start patch-east --zone east --reason 'new kernel'",
      "",
      "ROLLCALL_URL names the registry. ROLLCALL_TOKEN, or ROLLCALL_TOKEN_FILE, gives",
      "the token. For completion in bash or zsh: source <(rollcall completion)",
      "",
      "Exit status: 0 done, 1 refused or failed, 2 wrong usage, 3 stored but not",
      "confirmed by every gateway."
    })
public final class Main {
  @Mixin private final Session session;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show help, with examples.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main(Session session) {
    this.session = session;
  }

  @SuppressWarnings("SystemConsoleNull") // The launcher picks the console for which this holds.
  public static void main(String[] args) {
    Terminal terminal =
        new Terminal(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            System.console() != null);
    System.exit(run(new Session(System.getenv(), terminal, Clock.systemUTC()), args));
  }

  static int run(Session session, String... args) {
    Main main = new Main(session);
    CommandLine commands =
        new CommandLine(main)
            .addSubcommand(new ListCommand(session))
            .addSubcommand(new WhyCommand(session))
            .addSubcommand(new EventsCommand(session))
            .addSubcommand(new DrainCommand(session))
            .addSubcommand(new RestoreCommand(session))
            .addSubcommand(
                new CommandLine(new MaintenanceCommand(session))
                    .addSubcommand(new StartCommand(session))
                    .addSubcommand(new LiftCommand(session)))
            .addSubcommand(
                new CommandLine(new GatewaysCommand(session))
                    .addSubcommand(new ForgetCommand(session)))
            .addSubcommand(
                new CommandLine(new CanaryCommand(session))
                    .addSubcommand(new VerdictCommand(session))
                    .addSubcommand(
                        RulingCommand.of(
                            session, "promote", "Pass a version now, also one that has failed."))
                    .addSubcommand(
                        RulingCommand.of(
                            session, "abort", "Fail a version now, which takes it out of traffic."))
                    .addSubcommand(
                        RulingCommand.of(
                            session,
                            "retry",
                            "Forget a version's verdict, so that it is tried again.")))
            .addSubcommand(new PeersCommand(session))
            .addSubcommand(new CheckCommand(session))
            .addSubcommand(new CompletionCommand());
    commands
        .getCommandSpec()
        .version("rollcall " + Main.class.getPackage().getImplementationVersion());
    return commands
        .setOut(session.terminal().out())
        .setErr(session.terminal().err())
        // An id can begin with an at sign.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setSubcommandsCaseInsensitive(true)
        .setExecutionExceptionHandler(main::report)
        .execute(args);
  }

  private int report(Exception cause, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    if (cause instanceof Failure || cause instanceof InvalidInputException) {
      session.terminal().note("rollcall: " + cause.getMessage());
      return cause instanceof Failure ? Exit.FAILED : Exit.USAGE;
    }
    throw cause;
  }
}
