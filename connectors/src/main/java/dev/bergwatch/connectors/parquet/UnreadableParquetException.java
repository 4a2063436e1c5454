package dev.bergwatch.connectors.parquet;

import org.jspecify.annotations.Nullable;

/** The bytes arrived but cannot be understood, so trying again would not help. */
public final class UnreadableParquetException extends RuntimeException {
  /** The code for a file that may well be sound, but needs a key. */
  public static final String ENCRYPTED = "encrypted";

  private static final long serialVersionUID = 1;

  private final String code;
  private final String reason;

  UnreadableParquetException(String code, String reason) {
    this(code, reason, null);
  }

  UnreadableParquetException(String code, String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.code = code;
    this.reason = reason;
  }

  public Finding finding() {
    return Finding.inFile(code, reason);
  }

  Finding findingIn(Chunk chunk) {
    return Finding.in(chunk, code, reason);
  }
}
