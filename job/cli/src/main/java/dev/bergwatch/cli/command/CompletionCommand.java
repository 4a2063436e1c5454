package dev.bergwatch.cli.command;

import dev.bergwatch.cli.terminal.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footerHeading = "%nExample:%n",
    footer = "  source <(bergwatch completion)")
final class CompletionCommand extends Subcommand implements Runnable {
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    terminal.println(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
  }
}
