package dev.bergwatch.connectors.storage;

import org.jspecify.annotations.Nullable;

/**
 * A file is gone or cannot be understood, and trying again will not help. This is the only failure
 * that becomes a gap; every other one is retried.
 */
public final class LostFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private enum Why {
    MISSING,
    CORRUPT,
    OVER_LIMIT
  }

  private final Why why;

  private LostFileException(String message, Why why, @Nullable Throwable cause) {
    super(message, cause);
    this.why = why;
  }

  public static LostFileException missing(String path, @Nullable Throwable cause) {
    return new LostFileException(path + " does not exist", Why.MISSING, cause);
  }

  static LostFileException missingFromCopy(String path, @Nullable Throwable cause) {
    return new LostFileException(
        path + " does not exist in this copy of the table", Why.MISSING, cause);
  }

  /** The reason completes "cannot be read: ". */
  public static LostFileException corrupt(String path, String reason, @Nullable Throwable cause) {
    return new LostFileException(path + " cannot be read: " + reason, Why.CORRUPT, cause);
  }

  /** As {@link #corrupt}, for a metadata file that may well be sound. */
  public static LostFileException overLimit(String path, String reason, @Nullable Throwable cause) {
    return new LostFileException(path + " cannot be read: " + reason, Why.OVER_LIMIT, cause);
  }

  /** True when the file is absent, false when it is there but unusable. */
  public boolean isMissing() {
    return why == Why.MISSING;
  }

  public boolean isOverLimit() {
    return why == Why.OVER_LIMIT;
  }
}
