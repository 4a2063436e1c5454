package dev.bergwatch.connectors.scan.filter;

/** A filter that cannot be parsed, or does not fit the table. */
public final class BadFilterException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String fix;

  BadFilterException(String problem, String fix) {
    super(problem);
    this.fix = fix;
  }

  /** What to write instead, as a sentence. */
  public String fix() {
    return fix;
  }
}
