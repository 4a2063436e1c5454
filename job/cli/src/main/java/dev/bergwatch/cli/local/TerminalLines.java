package dev.bergwatch.cli.local;

import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.job.pipeline.LineOutput;

/** A terminal's stdout, as the place where a job without Kafka writes its events. */
public record TerminalLines(Terminal terminal) implements LineOutput {
  @Override
  public void println(byte[] line) {
    terminal.println(line);
  }

  @Override
  public void flush() {
    terminal.flush();
  }
}
