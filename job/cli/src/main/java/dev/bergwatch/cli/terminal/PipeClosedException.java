package dev.bergwatch.cli.terminal;

/**
 * The reader of stdout has seen enough, as {@code head} does. It ends a command without an error.
 */
public final class PipeClosedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  PipeClosedException() {}
}
