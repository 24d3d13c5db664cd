package dev.rollcall.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * Prints the completion script. picocli's own command has a help option that clashes with the
 * inherited one.
 */
@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footer = {"", "Example:", "  source <(rollcall completion)"})
final class CompletionCommand implements Runnable {
  @Spec @Nullable CommandSpec spec;

  @Override
  public void run() {
    CommandLine root = requireNonNull(spec).root().commandLine();
    root.getOut().println(AutoComplete.bash(root.getCommandName(), root));
  }
}
