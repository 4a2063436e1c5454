package dev.bergwatch.cli.terminal;

/** Ends a command with one line that names the cause and the fix. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String error;
  private final String fix;
  private final int exitCode;

  private CommandFailure(String error, String message, String fix, int exitCode) {
    super(message);
    this.error = error;
    this.fix = fix;
    this.exitCode = exitCode;
  }

  /** The arguments or the configuration are wrong: exit code 2. */
  public static CommandFailure usage(String message, String fix) {
    return new CommandFailure("usage", message, fix, 2);
  }

  /**
   * The work could not be done: exit code 1.
   *
   * @param error a stable word for scripts, such as {@code not_found}
   */
  public static CommandFailure failed(String error, String message, String fix) {
    return new CommandFailure(error, message, fix, 1);
  }

  public static CommandFailure notFound(String message, String fix) {
    return failed("not_found", message, fix);
  }

  public String error() {
    return error;
  }

  public String fix() {
    return fix;
  }

  public int exitCode() {
    return exitCode;
  }
}
