package dev.bergwatch.cli.terminal;

import picocli.CommandLine.Command;

/** A command that prints. The root command gives it its terminal before it runs. */
@Command(footerHeading = "%nExamples:%n")
@SuppressWarnings("NullAway.Init")
public abstract class Subcommand {
  protected Terminal terminal;

  public final void printTo(Terminal output) {
    terminal = output;
  }
}
