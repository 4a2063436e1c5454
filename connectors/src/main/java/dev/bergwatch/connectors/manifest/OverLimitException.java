package dev.bergwatch.connectors.manifest;

/** A file that may well be sound is larger in some respect than the reader allows. */
final class OverLimitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  OverLimitException(String what, String limit) {
    super(what + " is over the limit of " + limit);
  }
}
