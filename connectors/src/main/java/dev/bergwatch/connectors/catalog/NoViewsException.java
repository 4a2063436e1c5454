package dev.bergwatch.connectors.catalog;

/** A catalog keeps no views, or does not show them. The message completes "because". */
public final class NoViewsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NoViewsException(String reason) {
    super(reason);
  }
}
