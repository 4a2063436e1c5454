package dev.bergwatch.connectors.notification;

/** A message that cannot be read. The cause is in our own words, and never quotes the message. */
final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MalformedException(String cause) {
    // A storm of these should not pay for stack traces.
    super(cause, null, false, false);
  }
}
