package dev.bergwatch.connectors.storage;

import org.jspecify.annotations.Nullable;

/**
 * A file is gone or cannot be understood, and trying again will not help. This is the only failure
 * that becomes a gap; every other one is retried.
 */
public final class LostFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean missing;

  private LostFileException(String message, boolean missing, @Nullable Throwable cause) {
    super(message, cause);
    this.missing = missing;
  }

  public static LostFileException missing(String path, @Nullable Throwable cause) {
    return new LostFileException(path + " does not exist", true, cause);
  }

  /** The reason completes "cannot be read: ". */
  public static LostFileException corrupt(String path, String reason, @Nullable Throwable cause) {
    return new LostFileException(path + " cannot be read: " + reason, false, cause);
  }

  /** True when the file is absent, false when it is there but unusable. */
  public boolean isMissing() {
    return missing;
  }
}
