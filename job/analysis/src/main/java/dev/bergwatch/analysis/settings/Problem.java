package dev.bergwatch.analysis.settings;

/**
 * One thing that is wrong in a configuration file.
 *
 * @param line counted from 1; 0 for the file as a whole
 * @param message the cause and the fix; never a value that could be a secret
 */
public record Problem(int line, String message) {
  /** As {@code file:line: message}, which editors can follow. */
  public String in(Object file) {
    return file + (line > 0 ? ":" + line : "") + ": " + message;
  }
}
