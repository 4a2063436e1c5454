package dev.bergwatch.console.query;

/** What was asked for makes no sense. The message gives the cause and the fix. */
public final class BadQueryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadQueryException(String message) {
    super(message);
  }
}
